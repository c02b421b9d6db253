// MathJax cannot break a line. A formula within a sentence that is wider than its line is marked,
// and lsalab.css lets it scroll. Doing so to all would take them off the baseline.
"use strict";

function markWideFormulas() {
  const formulas = [...document.querySelectorAll("mjx-container:not([display])")];
  const line = (formula) => formula.closest("p, li, td, th, section").clientWidth;
  const wide = formulas.map((formula) => formula.querySelector("svg").clientWidth > line(formula));
  formulas.forEach((formula, i) => formula.classList.toggle("wide", wide[i]));
}

addEventListener("load", async () => {
  if (!window.MathJax?.startup) return;
  await MathJax.startup.promise;
  markWideFormulas();
  addEventListener("resize", markWideFormulas);
  // Drawing the formulas has moved whatever the address points to.
  const [arrival] = performance.getEntriesByType("navigation");
  if (arrival.type === "navigate") document.querySelector(":target")?.scrollIntoView();
});
