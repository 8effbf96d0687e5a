// The controls, and redrawing when they change.
let mainTopics = [];

function drawAll() {
  applyFilters();
  const sides = countReviews(view.mentions, 3 * data.topics.length, (m) => 3 * data.topic[m] + data.sentiment[m]);
  const totals = countReviews(view.mentions, data.topics.length, (m) => data.topic[m]);
  const topics = ranked(totals).filter((topic) => topic !== UNNAMED);
  mainTopics = topics.slice(0, 8);
  drawOverview();
  drawActiveFilters();
  drawTop(byId("complaints"), NEGATIVE, sides);
  drawTop(byId("praise"), POSITIVE, sides);
  paged(byId("balance"), topics.length, 12, "topics", (shown) => balanceTable(topics.slice(0, shown), sides));
  paged(byId("unnamed"), totals[UNNAMED] && 1, 1, "", () => balanceTable([UNNAMED], sides));
  drawComparison(mainTopics);
  const chosen = byId("trend-topic").value;
  const offered = new Set([...topics.slice(0, 100), ...(chosen ? [Number(chosen)] : [])]);
  fillSelect(byId("trend-topic"), [["", "any topic"], ...[...offered].map((topic) => [topic, topicName(topic)])]);
  byId("trend-topic").value = chosen;
  drawTrend();
}

function drawActiveFilters() {
  const chips = [...view.filters].map(([facet, value]) => {
    const remove = () => {
      view.filters.delete(facet);
      byId("filter-column").onchange();
      byId("filter-column").focus();
      drawAll();
    };
    const chip = button("chip", remove, `${facet.name}: ${facet.values[value]} ×`);
    chip.setAttribute("aria-label", `Remove the filter ${facet.name}: ${facet.values[value]}`);
    return chip;
  });
  if (view.query) {
    const note = element("span", "soft", `Counting only topics and opinion words with “${view.query}”.`);
    chips.push(note, button("chip more", () => openQuotes({}, view.query), "Search the quotes for it"));
  }
  byId("active").replaceChildren(...chips);
}

function setUpControls() {
  const facets = data.facets.map((facet, place) => [place, facet.name]);
  const dates = facets.filter(([place]) => data.facets[place].period);
  fillSelect(byId("filter-column"), [["", "Choose a column"], ...facets]);
  fillSelect(byId("compare-column"), facets);
  fillSelect(byId("trend-column"), dates);
  byId("filter").hidden = byId("compare-section").hidden = !facets.length;
  byId("trend-section").hidden = !dates.length;
  byId("trend-choice").hidden = dates.length < 2;
  byId("unnamed-section").hidden = !data.term.includes(UNNAMED);
  const asked = data.facets.findIndex((facet) => facet.name === packed.by);
  const natural = data.facets.findIndex((f) => !f.period && f.values.length > 1 && f.values.length <= 12);
  byId("compare-column").value = asked >= 0 ? asked : Math.max(natural, 0);

  const filtered = () => data.facets[byId("filter-column").value];
  byId("filter-column").onchange = () => {
    byId("filter-choice").hidden = !filtered();
    fillSelect(byId("filter-value"), [["", "All"], ...(filtered()?.values.entries() ?? [])]);
    byId("filter-value").value = view.filters.get(filtered()) ?? "";
  };
  byId("filter-value").onchange = ({ target }) => {
    if (target.value) view.filters.set(filtered(), Number(target.value));
    else view.filters.delete(filtered());
    drawAll();
  };
  let typing;
  byId("search").oninput = ({ target }) => {
    view.query = target.value.trim().toLowerCase();
    clearTimeout(typing);
    typing = setTimeout(drawAll, 120);
  };
  byId("compare-column").onchange = () => drawComparison(mainTopics);
  byId("trend-topic").onchange = byId("trend-column").onchange = drawTrend;
  byId("quotes-close").onclick = () => byId("quotes").close();
}

loadData().then(() => {
  setUpControls();
  drawAll();
  byId("plain").remove();
  byId("live").hidden = false;
});
