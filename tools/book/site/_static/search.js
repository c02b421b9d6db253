// Fills the search page with the results for the query in its address, each with an excerpt.
"use strict";

const MOST_RESULTS = 50; // Nobody reads further, and each excerpt has formulas to draw.
const EXCERPT_WORDS = 36; // About three lines.
const LEAD_WORDS = 8; // Shown before the word that was found.

// pieces splits a text into words, and keeps a formula whole.
function pieces(text) {
  return text.match(/(?:\\\(.*?\\\)|\S)+/g) ?? [];
}

// excerpt returns the earliest passage that has the most of the words sought, with those marked.
// Under a title that has them all, it is the opening, which is the likeliest definition.
function excerpt(entry, sought) {
  const found = (text) => sought.filter((term) => terms(text).some((word) => word.startsWith(term)));
  const words = pieces(entry.text);
  const hits = words.map(found);
  let start = 0;
  let most = found(entry.title).length === sought.length ? Infinity : 0;
  hits.forEach((here, i) => {
    const count = here.length && new Set(hits.slice(i, i + EXCERPT_WORDS - LEAD_WORDS).flat()).size;
    if (count > most) [start, most] = [Math.max(0, i - LEAD_WORDS), count];
  });
  const end = start + EXCERPT_WORDS;
  const shown = words.slice(start, end).flatMap((word, i) => [hits[start + i].length ? element("mark", word) : word, " "]);
  return element("p", start > 0 ? "… " : "", ...shown, end < words.length ? "…" : "");
}

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function result(entry, sought) {
  const link = element("a", entry.kind === "go" ? element("code", entry.title) : entry.title);
  link.href = entry.url;
  return element("li", link, " ", element("small", entry.page), excerpt(entry, sought));
}

function summary(count) {
  if (count === 0) return "Nothing has all of these words. Try fewer, or the start of one.";
  if (count > MOST_RESULTS) return `The best ${MOST_RESULTS} of ${count} results.`;
  return count === 1 ? "1 result." : `${count} results.`;
}

const query = new URLSearchParams(location.search).get("q")?.trim() ?? "";
for (const box of document.getElementsByName("q")) box.value = query;
if (query) {
  const entries = rank(query);
  const results = entries.slice(0, MOST_RESULTS).map((entry) => result(entry, terms(query)));
  document.getElementById("search-status").textContent = summary(entries.length);
  document.getElementById("search-results").append(...results);
}
