// nbgrader waits for MathJax before it moves to the first mark. These formulas are drawn already.
window.MathJax = {Hub: {Startup: {signal: {Interest: (then) => setTimeout(then, 0, "End")}}}};

// Returns the number in a box, with a decimal point or comma: null if it is empty, else NaN.
function typedMark(box) {
  const text = box.val().trim().replace(",", ".");
  if (text === "") return null;
  return /^(\d+\.?\d*|\.\d+)$/.test(text) ? Number(text) : NaN;
}

// nbgrader's own version reads 3,5 as 35, and cuts a mark that is too high to the maximum.
GradeUI.prototype.save = function () {
  const score = typedMark(this.$score), extra = typedMark(this.$extra_credit);
  const maximum = this.model.get("max_score");
  let refusal = "";
  if (Number.isNaN(score) || score > maximum) {
    refusal = `Not saved: the mark must be a number from 0 to ${maximum}.`;
  } else if (Number.isNaN(extra)) {
    refusal = "Not saved: extra credit must be a number from 0 up.";
  }
  const alert = this.$el.find(".refusal").text(refusal);
  if (!refusal) {
    const error = () => alert.text("Not saved: the server does not answer. Is make mark running?");
    this.model.save({manual_score: score, extra_credit: extra}, {error});
  }
};

// The buttons for full and no credit save a mark too.
$(document).on("click", ".full-credit, .no-credit", (event) => {
  $(event.target).siblings(".refusal").text("");
});
