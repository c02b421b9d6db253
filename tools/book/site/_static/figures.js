// Shows a figure enlarged when its link is clicked, tapped or entered. It can be scrolled, and
// Escape, the button or another click closes it.
"use strict";

document.addEventListener("click", (event) => {
  const figure = event.target.closest("a.image-reference")?.querySelector("img");
  if (!figure || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const dialog = document.createElement("dialog");
  dialog.className = "enlarged";
  dialog.ariaLabel = "Enlarged figure";
  dialog.innerHTML = "<button autofocus>Close</button><img>";
  Object.assign(dialog.querySelector("img"), { src: figure.src, alt: figure.alt });
  dialog.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
});
