// The data, and counting it. A mention is one triplet; mentions are in the order of their reviews.
"use strict";
const [POSITIVE, NEUTRAL, NEGATIVE] = [0, 1, 2];
const SENTIMENTS = ["positive", "neutral", "negative"];
const UNNAMED = 0;
const packed = JSON.parse(document.getElementById("data").textContent);
const data = { reviews: packed.reviews, facets: packed.facets };
// The mentions and reviews that the filters and the search let through.
const view = { mentions: null, reviews: null, query: "", filters: new Map() };

function inflate(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate")));
}

async function inflateNumbers({ width, data }) {
  return new { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array }[width](await inflate(data).arrayBuffer());
}

async function loadData() {
  await Promise.all([
    inflate(packed.words).json().then((words) => Object.assign(data, words)),
    ...Object.entries(packed.numbers).map(async ([name, numbers]) => (data[name] = await inflateNumbers(numbers))),
    ...data.facets.map(async (facet) => (facet.codes = await inflateNumbers(facet.codes))),
  ]);
  data.review = new Uint32Array(data.term.length);
  data.topic = new Uint32Array(data.term.length);
  for (let m = 0, review = 0; m < data.term.length; m++) {
    data.review[m] = review += data.reviewSteps[m];
    data.topic[m] = data.termTopic[data.term[m]];
  }
}

function indicesWhere(count, test) {
  const kept = new Uint32Array(count);
  let size = 0;
  for (let i = 0; i < count; i++) if (test(i)) kept[size++] = i;
  return kept.subarray(0, size);
}

function applyFilters() {
  const excluded = new Uint8Array(data.reviews);
  for (const [facet, value] of view.filters) {
    for (let r = 0; r < data.reviews; r++) if (facet.codes[r] !== value) excluded[r] = 1;
  }
  const found = (word) => word.toLowerCase().includes(view.query);
  const terms = data.terms.map((term, t) => found(term) || found(data.topics[data.termTopic[t]]));
  const opinions = data.opinions.map(found);
  view.reviews = indicesWhere(data.reviews, (r) => !excluded[r]);
  view.mentions = indicesWhere(
    data.term.length,
    (m) => !excluded[data.review[m]] && (terms[data.term[m]] || opinions[data.opinion[m]]),
  );
}

// For each key, the number of reviews that have a mention with it. A negative key is not counted.
function countReviews(mentions, keys, keyOf) {
  const counts = new Uint32Array(keys);
  const lastReview = new Int32Array(keys).fill(-1);
  for (let i = 0; i < mentions.length; i++) {
    const key = keyOf(mentions[i]);
    const review = data.review[mentions[i]];
    if (key >= 0 && lastReview[key] !== review) {
      lastReview[key] = review;
      counts[key]++;
    }
  }
  return counts;
}

function groupSizes(facet) {
  const sizes = new Uint32Array(facet.values.length);
  for (const review of view.reviews) sizes[facet.codes[review]]++;
  return sizes;
}

// The keys with a count, largest first.
function ranked(counts) {
  return [...indicesWhere(counts.length, (key) => counts[key])].sort((a, b) => counts[b] - counts[a]);
}

// A selection names any of topic, sentiment, term, opinion, and a facet with its value.
function selected({ topic, sentiment, term, opinion, facet, value }, mentions = view.mentions) {
  return mentions.filter(
    (m) =>
      (topic === undefined || data.topic[m] === topic) &&
      (sentiment === undefined || data.sentiment[m] === sentiment) &&
      (term === undefined || data.term[m] === term) &&
      (opinion === undefined || data.opinion[m] === opinion) &&
      (facet === undefined || facet.codes[data.review[m]] === value),
  );
}

// The mentions of each of these topics, in one pass.
function mentionsByTopic(topics) {
  const lists = [];
  for (const topic of topics) lists[topic] = [];
  for (let i = 0; i < view.mentions.length; i++) lists[data.topic[view.mentions[i]]]?.push(view.mentions[i]);
  return lists;
}
