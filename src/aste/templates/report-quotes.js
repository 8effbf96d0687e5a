// The dialog behind every number. Quotes are unpacked when it first opens.
let quotesLoading;

function quoteElement([id, html], mention) {
  const quote = element("div");
  quote.dir = "auto";
  quote.innerHTML = html; // Escaped when the report was made.
  const facts = data.facets.slice(0, 4).map((f) => `${f.name}: ${f.values[f.codes[data.review[mention]]]}`);
  const source = [SENTIMENTS[data.sentiment[mention]], `review ${id}`, ...facts].join(" · ");
  return element("blockquote", "", quote, element("footer", "", source));
}

function plainText(html) {
  const entities = { amp: "&", lt: "<", gt: ">", quot: '"', "#x27": "'" };
  return html.replace(/<[^>]*>/g, "").replace(/&(\w+|#x27);/g, (_, name) => entities[name]).toLowerCase();
}

function breakdown(mentions, selection) {
  return [["term", "Aspects"], ["opinion", "Opinion words"]].flatMap(([field, heading]) => {
    const chips = selection[field] === undefined ? commonest(field, mentions, selection, 12, "chip") : [];
    return chips.length > 1 ? [element("h3", "", heading), element("div", "chips", ...chips)] : [];
  });
}

// With `text`, every quote of the filtered reviews is searched for it.
async function openQuotes(selection, text = "") {
  const quotes = await (quotesLoading ??= inflate(packed.quotes).json());
  const inView = new Set(text ? view.reviews : []);
  const mentions = text ? indicesWhere(data.term.length, (m) => inView.has(data.review[m])) : selected(selection);
  const wanted = new Uint8Array(data.term.length);
  for (const mention of mentions) wanted[mention] = 1;
  const places = indicesWhere(quotes.length, (place) => wanted[data.quoted[place]]);
  const reviews = countReviews(mentions, 1, () => 0)[0];
  const total = `${formatted(mentions.length)} quote${mentions.length === 1 ? "" : "s"}`;

  byId("quotes-title").textContent = describe(selection);
  byId("quotes-count").textContent =
    `${reviewCount(reviews)}${isFew(reviews) ? ", too few to be certain" : ""}. ` +
    (places.length < mentions.length ? `This file holds a sample: ${formatted(places.length)} of their ${total}.` : `${total}.`);
  byId("quotes-parts").replaceChildren(...(text ? [] : breakdown(mentions, selection)));
  const search = byId("quotes-search");
  search.value = text;
  search.oninput = () => {
    const query = search.value.trim().toLowerCase();
    const found = query ? places.filter((place) => plainText(quotes[place][1]).includes(query)) : places;
    const draw = (shown) => Array.from(found.subarray(0, shown), (p) => quoteElement(quotes[p], data.quoted[p]));
    paged(byId("quotes-list"), found.length, 50, "quotes", (shown) => element("div", "", ...draw(shown)));
  };
  search.oninput();
  if (!byId("quotes").open) byId("quotes").showModal();
  byId("quotes-close").focus();
  byId("quotes").scrollTop = 0;
}
