// Each section of the report, drawn from the current view.

function drawOverview() {
  const sides = countReviews(view.mentions, 3, (m) => data.sentiment[m]);
  const total = view.reviews.length;
  const side = (sentiment, words) =>
    element("span", "", number(sides[sentiment], { sentiment }), `${words} (${percent(sides[sentiment], total)})`);
  const all = total < data.reviews ? `of ${reviewCount(data.reviews)}` : total === 1 ? "review" : "reviews";
  byId("overview").replaceChildren(
    element("span", "", number(total, {}), all),
    side(NEGATIVE, "with a complaint"),
    side(POSITIVE, "with praise"),
  );
}

function drawTop(container, sentiment, sides) {
  const counts = data.topics.map((_, topic) => (topic === UNNAMED ? 0 : sides[3 * topic + sentiment]));
  const order = ranked(counts);
  // One scale for complaints and praise, so that their bars can be compared.
  const longest = sides.subarray(3).reduce((most, count) => Math.max(most, count), 1);
  paged(container, order.length, 6, "topics", (shown) => {
    const topics = order.slice(0, shown);
    const mentions = mentionsByTopic(topics);
    const item = (topic) => {
      const selection = { topic, sentiment };
      const share = link("link share", selection, percent(counts[topic], view.reviews.length));
      share.tabIndex = -1;
      return element(
        "li",
        "",
        link("link name", selection, topicName(topic)),
        element("span", "", number(counts[topic], selection), share),
        element("span", "track", bar(counts[topic], `${(100 * counts[topic]) / longest}%`)),
        opinionWords(mentions[topic], selection, 4),
      );
    };
    return element("ol", "top", ...topics.map(item));
  });
}

function balanceTable(topics, sides) {
  const mentions = mentionsByTopic(topics);
  const largest = Math.max(...topics.flatMap((topic) => [sides[3 * topic + POSITIVE], sides[3 * topic + NEGATIVE]]));
  const side = (topic, sentiment) => {
    const [count, selection] = [sides[3 * topic + sentiment], { topic, sentiment }];
    const length = `(100% - 4em) * ${count / largest}`;
    const chart = element("div", "side", bar(count, length), number(count, selection));
    return element("td", SENTIMENTS[sentiment], chart, opinionWords(mentions[topic], selection, 3));
  };
  const headings = [["", "Topic"], ["negative", "Complaints"], ["positive", "Praise"], ["", "Neutral"]];
  return table(
    "balance",
    headings.map(([tone, heading]) => element("th", tone, heading)),
    topics.map((topic) => [
      element("th", "", link("link", { topic }, topicName(topic))),
      side(topic, NEGATIVE),
      side(topic, POSITIVE),
      element("td", "", number(sides[3 * topic + NEUTRAL], { topic, sentiment: NEUTRAL })),
    ]),
  );
}

// counts[3 * value + sentiment], for one topic's mentions or for all.
function countByValue(facet, mentions) {
  return countReviews(mentions, 3 * facet.values.length, (m) => 3 * facet.codes[data.review[m]] + data.sentiment[m]);
}

function drawComparison(topics) {
  const facet = data.facets[byId("compare-column").value];
  if (!facet) return;
  const sizes = groupSizes(facet);
  const values = facet.ordered ? [...indicesWhere(sizes.length, (value) => sizes[value])] : ranked(sizes);
  const mentions = mentionsByTopic(topics);
  const rows = [undefined, ...topics].map((topic) => [topic, countByValue(facet, mentions[topic] ?? view.mentions)]);
  const cell = (topic, counts, value) => {
    const side = (sentiment) => {
      const count = counts[3 * value + sentiment];
      const made = number(count, { topic, sentiment, facet, value }, percent(count, sizes[value]));
      const strength = 45 * Math.sqrt(count / sizes[value]) * (isFew(count) ? 0.5 : 1);
      made.style.background = `color-mix(in srgb, var(--tone) ${strength}%, #fff)`;
      return made;
    };
    return element("td", "", side(NEGATIVE), side(POSITIVE));
  };
  paged(byId("compare"), values.length, 6, "groups", (shown) => {
    const groups = values.slice(0, shown);
    const heading = (value) =>
      element(
        "th",
        "",
        facet.values[value],
        link("link", { facet, value }, reviewCount(sizes[value]) + dagger(sizes[value])),
        element("span", "legend negative", "complain"),
        element("span", "legend positive", "praise"),
      );
    const body = rows.map(([topic, counts]) => [
      element("th", "", topic === undefined ? "Any topic" : topicName(topic)),
      ...groups.map((value) => cell(topic, counts, value)),
    ]);
    return element("div", "scroll", table("compare", [element("th", "", "Topic"), ...groups.map(heading)], body));
  });
}

function drawTrend() {
  const facet = data.facets[byId("trend-column").value];
  if (!facet) return;
  const topic = byId("trend-topic").value ? Number(byId("trend-topic").value) : undefined;
  const [sizes, counts] = [groupSizes(facet), countByValue(facet, selected({ topic }))];
  const undated = facet.values.indexOf("(blank)");
  const values = [...facet.values.keys()].filter((value) => value !== undated);
  const share = (value, sentiment) => counts[3 * value + sentiment] / Math.max(sizes[value], 1);
  const tallest = Math.max(0.001, ...values.flatMap((value) => [share(value, POSITIVE), share(value, NEGATIVE)]));
  const column = (value, sentiment) => {
    const count = counts[3 * value + sentiment];
    const made = number(count, { topic, sentiment, facet, value }, sizes[value] ? percent(count, sizes[value]) : "–");
    const shape = element("span", isFew(count) ? "column few" : "column");
    shape.style.height = `${(86 * share(value, sentiment)) / tallest}px`;
    made.append(shape);
    return made;
  };
  const label = (value) => {
    const [name, year] = [facet.values[value], facet.values[value].slice(0, 4)];
    const part = facet.period === "month" ? new Date(`${name}-15`).toLocaleString("en", { month: "short" }) : name.slice(5);
    return element("span", "", `${part}\n${facet.values[value - 1]?.startsWith(year) ? "" : year}`.trim());
  };
  const period = (value) => element("div", "period", column(value, POSITIVE), column(value, NEGATIVE), label(value));
  byId("trend").replaceChildren(
    element(
      "p",
      "soft",
      `The share of each ${facet.period}'s reviews with `,
      element("span", "positive", "praise (above)"),
      " and with ",
      element("span", "negative", "complaints (below)"),
      sizes[undated] ? `. No readable date: ${reviewCount(sizes[undated])}.` : "",
    ),
    element("div", "scroll", element("div", "trend", ...values.map(period))),
  );
}
