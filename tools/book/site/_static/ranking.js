// Ranks the book's sections and Go names for a query. ENTRIES is from search.py, and
// Stemmer and stopwords are Sphinx's.
"use strict";

// An entry's score is the sum of these points. Its text alone earns less than TEXT_POINTS.
const TEXT_POINTS = 4;
const PHRASE_POINTS = 2; // The text has the query's words side by side.
const TITLE_POINTS = 4; // Times the share of the query that is in the title.
const WHOLE_TITLE_POINTS = 8; // If all of it is: times the share of the title that it fills.
const PAGE_POINTS = 4; // The title of the page has the whole query.
const GO_NAME_POINTS = 20; // The query is spelt as only Go would: this beats any heading.
// Of equal matches a definition comes first, then the chapter that teaches it, then the manual.
// Go names come last: they are many, and their short texts score easily.
const KIND_POINTS = { term: 4.5, chapter: 2.5, section: 1, go: -1 };

// Okapi BM25's usual constants: how soon repeating a word stops counting, and how much length does.
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.75;

// A reader types "lambda" for λ, and so does TeX. These are the letters from α to ω.
const GREEK = `alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi
  rho sigma sigma tau upsilon phi chi psi omega`.split(/\s+/);
const QUESTION_WORDS = "how what why when which do does can i my".split(" ");
const STOP_WORDS = new Set([...stopwords, ...QUESTION_WORDS]);
const stemmer = new Stemmer();
const stems = new Map();

function stem(word) {
  if (!stems.has(word)) stems.set(word, stemmer.stemWord(word));
  return stems.get(word);
}

// terms returns the stems of a text's words and numbers, without accents or stop words.
function terms(text) {
  const spelt = text.normalize("NFKD").replace(/\p{M}|['’]s\b/gu, "").toLowerCase()
    .replace(/[α-ω]/g, (letter) => ` ${GREEK[letter.codePointAt(0) - "α".codePointAt(0)]} `);
  const words = spelt.match(/\p{L}+|\d+(?:\.\d+)*/gu) ?? [];
  return words.filter((word) => !STOP_WORDS.has(word)).map(stem);
}

function indexed(entry) {
  return { entry, title: terms(entry.title), page: terms(entry.page || entry.title), text: terms(entry.text) };
}

// isGoName tells whether the query is a name or its end, and could not be a plain word.
function isGoName(entry, query) {
  if (entry.kind !== "go") return false;
  const name = `.${entry.title}`;
  if (query.includes(".")) return name.toLowerCase().endsWith(`.${query.toLowerCase()}`);
  return /.[A-Z\d]/.test(query) && name.endsWith(`.${query}`);
}

const index = ENTRIES.map(indexed);
const meanLength = index.reduce((sum, one) => sum + one.text.length, 0) / index.length;
const vocabulary = new Set(index.flatMap((one) => [...one.title, ...one.text]));

// rank returns the entries that have every word of the query, best first.
function rank(query) {
  const sought = terms(query);
  // A word that the book lacks is taken as the start of one, such as "lyap".
  const matchers = sought.map((term) =>
    vocabulary.has(term) ? (word) => word === term : (word) => word.startsWith(term));
  const share = (words) => matchers.filter((matches) => words.some(matches)).length / matchers.length;

  function textScore(words) {
    const damping = SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * words.length) / meanLength);
    const counts = matchers.map((matches) => words.filter(matches).length);
    const strength = counts.reduce((sum, count) => sum + count / (count + damping), 0) / counts.length;
    const hasPhrase = words.some((_, start) => matchers.every((matches, i) => matches(words[start + i] ?? "")));
    return TEXT_POINTS * strength + PHRASE_POINTS * hasPhrase;
  }

  function score({ entry, title, page, text }) {
    const filled = share(title) === 1 ? Math.min(1, sought.length / title.length) : 0;
    return textScore(text) + TITLE_POINTS * share(title) + WHOLE_TITLE_POINTS * filled
      + PAGE_POINTS * (entry.kind !== "go" && share(page) === 1)
      + GO_NAME_POINTS * isGoName(entry, query) + KIND_POINTS[entry.kind];
  }

  return index
    .filter((one) => share([...one.title, ...one.text]) === 1)
    .map((one) => ({ entry: one.entry, score: score(one) }))
    .sort((a, b) => b.score - a.score)
    .map((one) => one.entry);
}
