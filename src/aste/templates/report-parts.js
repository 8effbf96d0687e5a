// Small pieces of the page. Strings become text nodes, so no word of a review is read as markup.
const FEW = 10;
const SIDES = ["Praise", "Neutral remarks", "Complaints"];
const byId = (id) => document.getElementById(id);
const formatted = (count) => count.toLocaleString("en");
const reviewCount = (count) => `${formatted(count)} review${count === 1 ? "" : "s"}`;
const isFew = (count) => count > 0 && count < FEW;
const dagger = (count) => (isFew(count) ? "†" : "");
const topicName = (topic) => data.topics[topic] || "no named aspect";

function percent(count, total) {
  const share = (100 * count) / Math.max(total, 1);
  return share > 0 && share < 0.1 ? "<0.1%" : `${share.toFixed(share > 0 && share < 9.95 ? 1 : 0)}%`;
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function button(className, onclick, ...children) {
  return Object.assign(element("button", className, ...children), { onclick });
}

function describe({ topic, sentiment, term, opinion, facet, value }) {
  const subject = term ? data.terms[term] : topic === undefined ? "" : topicName(topic);
  const parts = [SIDES[sentiment] ?? "Opinions"];
  if (subject) parts[0] += `: ${subject}`;
  if (opinion !== undefined) parts.push(`“${data.opinions[opinion]}”`);
  if (facet) parts.push(`${facet.name} ${facet.values[value]}`);
  return parts.join(" · ");
}

function link(className, selection, ...children) {
  return button(className, () => openQuotes(selection), ...children);
}

function number(count, selection, label = formatted(count)) {
  const tone = SENTIMENTS[selection.sentiment] ?? "";
  const made = link(`number ${tone} ${count < FEW ? "few" : ""}`, selection, label + dagger(count));
  made.title = `${describe(selection)}, ${reviewCount(count)}${isFew(count) ? ", too few to be certain" : ""}`;
  made.setAttribute("aria-label", `${label}. ${made.title}`);
  made.disabled = !count;
  return made;
}

function bar(count, width) {
  const made = element("span", isFew(count) ? "bar few" : "bar");
  made.style.width = count ? `max(2px, ${width})` : 0;
  return made;
}

// The commonest opinion words or aspects among the mentions, each with its count.
function commonest(field, mentions, selection, limit, className) {
  const names = field === "term" ? data.terms : data.opinions;
  const counts = countReviews(mentions, names.length, (m) => data[field][m]);
  return ranked(counts)
    .filter((key) => names[key])
    .slice(0, limit)
    .map((key) => link(className, { ...selection, [field]: key }, `${names[key]}\u00a0${formatted(counts[key])}`));
}

function opinionWords(mentions, selection, limit) {
  const words = commonest("opinion", selected(selection, mentions), selection, limit, "link");
  return element("div", "words", ...words.flatMap((word, place) => (place ? [" · ", word] : [word])));
}

// Draws the first few items, with a button for more.
function paged(container, total, step, noun, draw, shown = step) {
  container.replaceChildren(total ? draw(shown) : element("p", "soft", "None found."));
  if (shown >= total) return;
  const more = () => {
    paged(container, total, step, noun, draw, shown + step);
    container.tabIndex = -1;
    (container.querySelector(".more") ?? container).focus({ preventScroll: true });
  };
  container.append(button("action more", more, `Show more (${formatted(total - shown)} more ${noun})`));
}

function table(className, headings, rows) {
  const body = element("tbody", "", ...rows.map((cells) => element("tr", "", ...cells)));
  return element("table", className, element("thead", "", element("tr", "", ...headings)), body);
}

function fillSelect(select, entries) {
  select.replaceChildren();
  for (const [value, label] of entries) select.append(new Option(label, value));
}
