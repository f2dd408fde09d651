// Fetches a branch's labels when it is first opened. Until then, or if that fails, the branch holds a link to them.

async function fill({ target: branch }) {
  if (!branch.open || !branch.dataset.branch) return;
  const response = await fetch(branch.dataset.branch).catch(() => null);
  if (!response?.ok) return;
  delete branch.dataset.branch;
  branch.querySelector("ul").innerHTML = await response.text();
}

// "toggle" does not bubble.
document.addEventListener("toggle", fill, { capture: true });

const outline = document.querySelector(".outline");
const current = outline?.querySelector("[aria-current]");
if (current) {
  const below = current.getBoundingClientRect().top - outline.getBoundingClientRect().top;
  if (below > outline.clientHeight * 0.7) outline.scrollTop = below - outline.clientHeight / 2;
}
