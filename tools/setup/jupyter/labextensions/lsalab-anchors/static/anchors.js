// Links name a heading as GitHub and the book do: "Lemma 5, sharper" is #lemma-5-sharper.
// JupyterLab knows it only as #Lemma-5,-sharper. This teaches its Markdown viewer the first form.
(() => {
  const slug = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}_ -]/gu, "").replaceAll(" ", "-");

  function followAnchors({ content: { renderer } }) {
    const scrollTo = (fragment) => {
      const headings = [...renderer.node.querySelectorAll("h1, h2, h3, h4, h5, h6")];
      const wanted = slug(decodeURIComponent(fragment));
      headings.find((heading) => slug(heading.textContent) === wanted)?.scrollIntoView();
    };
    renderer.setFragment = scrollTo;
    renderer.node.addEventListener("click", ({ target }) => {
      const link = target.closest("a[href^='#']");
      if (link) scrollTo(link.hash);
    });
  }

  const plugin = {
    id: "lsalab-anchors:plugin",
    autoStart: true,
    activate: (app) => app.docRegistry.addWidgetExtension("Markdown Preview", { createNew: followAnchors }),
  };

  // All that JupyterLab asks of a prebuilt extension. This one imports nothing, so it needs no bundler.
  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["lsalab-anchors"] = { init() {}, get: async () => () => ({ __esModule: true, default: plugin }) };
})();
