// Highlights one label's evidence without a reload. The server does the same for ?label=.

const panel = document.querySelector(".tags");

panel?.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-tag]");
  if (!button) return;
  event.preventDefault();
  const chosen = button.getAttribute("aria-pressed") === "true" ? null : button;
  for (const other of panel.querySelectorAll("button[data-tag]")) other.setAttribute("aria-pressed", other === chosen);
  for (const mark of document.querySelectorAll("mark[data-tags]")) {
    const tags = mark.dataset.tags.split(" ");
    const isLit = chosen ? tags.includes(chosen.dataset.tag) : Number(tags[0]) < Number(panel.dataset.firstShown);
    mark.classList.toggle("lit", isLit);
  }
  if (chosen) document.querySelector(".prose mark.lit")?.scrollIntoView({ block: "nearest" });

  const address = new URL(location);
  if (!address.search) return; // A text that was posted has no address.
  if (chosen) address.searchParams.set("label", chosen.dataset.iri);
  else address.searchParams.delete("label");
  history.replaceState(null, "", address);
});
