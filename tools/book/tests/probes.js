// What the tests ask of a page. A probe of faults returns a line for each.

const all = (selector) => [...document.querySelectorAll(selector)];
const frame = () => new Promise(requestAnimationFrame);
const excerptOf = (node) => (node.textContent.trim() || node.nodeName).slice(0, 60);

async function settled() {
  await window.MathJax?.startup?.promise;
  await frame();
}

// shownText returns the text nodes that can be seen under the elements, with every fold open.
function shownText(selector) {
  for (const fold of all("details")) fold.open = true;
  return all(selector).flatMap((root) => {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const nodes = [];
    while (walker.nextNode()) nodes.push(walker.currentNode);
    return nodes.filter(({ data, parentElement: parent }) =>
      data.trim() && !parent.closest("mjx-assistive-mml, svg") && parent.checkVisibility({ visibilityProperty: true }));
  });
}

// faintText finds text whose contrast is below the 4.5 of WCAG 2's level AA.
function faintText() {
  for (const transition of document.getAnimations()) transition.finish();
  const rgba = (colour) => colour.match(/[\d.]+/g).map(Number);
  const over = ([r, g, b, alpha = 1], below) => [r, g, b].map((c, i) => alpha * c + (1 - alpha) * below[i]);
  const grounds = new Map([[null, [255, 255, 255]]]);
  function ground(element) {
    if (!grounds.has(element)) {
      grounds.set(element, over(rgba(getComputedStyle(element).backgroundColor), ground(element.parentElement)));
    }
    return grounds.get(element);
  }
  function luminance(colour) {
    const [r, g, b] = colour.map((c) => c / 255).map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  }
  const inked = new Set([...shownText(".page").map((node) => node.parentElement), ...all("mjx-container")]);
  return [...inked].flatMap((element) => {
    const ink = getComputedStyle(element).color;
    const [a, b] = [over(rgba(ink), ground(element)), ground(element)].map((colour) => luminance(colour) + 0.05);
    const contrast = Math.max(a / b, b / a);
    return contrast < 4.5 ? [`${contrast.toFixed(1)}, ${ink} on ${ground(element)}: ${excerptOf(element)}`] : [];
  });
}

// clipped finds text, formulas and figures that are neither in the column nor in reach of a
// scroll bar within it.
async function clipped() {
  await frame();
  const SLACK = 2; // Pixels of rounding, and of a slanted letter's overhang.
  const article = document.querySelector("article");
  function isCut(box, holder) {
    const room = holder.getBoundingClientRect();
    const overflow = getComputedStyle(holder).overflowX;
    if (holder === article) {
      return box.left < Math.max(room.left, 0) - SLACK || box.right > Math.min(room.right, innerWidth) + SLACK;
    }
    if (overflow === "visible") return isCut(box, holder.parentElement);
    const reach = ["auto", "scroll"].includes(overflow) ? holder.scrollWidth : room.width;
    const left = room.left - holder.scrollLeft;
    return box.left < left - SLACK || box.right > left + reach + SLACK || isCut(room, holder.parentElement);
  }
  const range = document.createRange();
  const text = shownText("article").filter((node) => {
    // Not the spaces at its ends, which may hang over the edge.
    range.setStart(node, node.data.search(/\S/));
    range.setEnd(node, node.data.trimEnd().length);
    const lines = [...range.getClientRects()];
    return lines.some((line) => isCut(line, node.parentElement));
  });
  const drawn = all("article :is(img, progress, [data-mml-node=math])").filter((element) =>
    isCut(element.getBoundingClientRect(), element.closest("mjx-container") ?? element.parentElement));
  return [...text, ...drawn.map((element) => element.closest(".math") ?? element)].map(excerptOf);
}

// sidewaysText finds paragraphs in outputs that must be scrolled sideways to be read.
function sidewaysText() {
  const right = (element) => element.getBoundingClientRect().right;
  return all(".cell_output p").filter((text) => right(text) > right(text.closest(".cell_output")) + 1).map(excerptOf);
}

function sidewaysPrint() {
  return all(".cell_output pre").filter((text) => text.scrollWidth > text.clientWidth + 1).map(excerptOf);
}

function undrawnFormulas() {
  return all("article .math")
    .filter((formula) => !formula.querySelector("mjx-container") || formula.querySelector("[data-mjx-error], [fill=red]"))
    .map(excerptOf);
}

// undescribedFigures finds pictures that are missing, or whose alt text is no phrase.
function undescribedFigures() {
  return all("article img").filter((image) => !image.naturalWidth || !/\S \S/.test(image.alt)).map((image) => image.alt);
}

// targetTop returns how far below the top of the window the address's anchor is, if it is in view.
function targetTop() {
  const target = document.querySelector(":target");
  const { left, top } = target.getClientRects()[0];
  return target.contains(document.elementFromPoint(left + 5, top + 5)) ? top : null;
}

function searchResults() {
  return all("#search-results li").map((item) => ({
    excerpt: item.querySelector("p").textContent,
    marked: [...item.querySelectorAll("mark")].map((mark) => mark.textContent),
  }));
}
