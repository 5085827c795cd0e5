// A link to something folded unfolds it.
const unfold = hash => document.getElementById(hash.slice(1))?.closest("details")?.setAttribute("open", "");
addEventListener("click", event => unfold(event.target.closest("a[href^='#']")?.hash ?? ""));
addEventListener("hashchange", () => unfold(location.hash));
unfold(location.hash);

// Whatever is wider than its box says so.
const widths = new ResizeObserver(entries => entries.forEach(({ target }) => {
  const box = target.closest(".scroll");
  box.parentElement.classList.toggle("wide", box.scrollWidth > box.clientWidth + 1);
}));
document.querySelectorAll(".scroll, .scroll > *").forEach(element => widths.observe(element));
