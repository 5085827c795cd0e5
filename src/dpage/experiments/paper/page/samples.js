// This only hides, shows and highlights what is on the page, so no corpus text is ever run.
const STEP = 4;
const { query, corpus, system, found, further } = document.forms.filters.elements;
let most = STEP;

// Corpora space their punctuation in different ways, so any spacing between the pieces matches.
function pattern(text) {
  const pieces = text.match(/[\p{L}\p{M}\p{N}]+|\S/gu) ?? [];
  const escaped = pieces.map(piece => piece.replace(/[\\^$.*+?()[\]{}|]/, "\\$&"));
  return pieces.length ? new RegExp(escaped.join("\\s*"), "giu") : null;
}

// The text node that holds a place in an element's text, and the place within that node.
function locate(element, place) {
  const nodes = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (place > nodes.nextNode().length) place -= nodes.currentNode.length;
  return [nodes.currentNode, place];
}

function matches(item, wanted) {
  return [...item.querySelectorAll("h4, q, dl:not([hidden]) dd")].flatMap(element =>
    [...element.textContent.matchAll(wanted)].map(match => {
      const range = new Range();
      range.setStart(...locate(element, match.index));
      range.setEnd(...locate(element, match.index + match[0].length));
      return range;
    }));
}

function filter() {
  const items = [...document.querySelectorAll("article")];
  const here = items.filter(item => item.dataset.corpus === corpus.value);
  const names = ["main", "all", ...[...here[0]?.querySelectorAll("dt") ?? []].map(dt => dt.textContent)];
  for (const option of system.options) option.hidden = !names.includes(option.value);
  if (!names.includes(system.value)) system.value = "main";
  const wanted = pattern(query.value);
  for (const row of here.flatMap(item => [...item.querySelectorAll("dl")])) {
    // Unless one system is chosen, a search also brings up any other system that matches.
    const main = "main" in row.dataset || wanted && [...row.querySelectorAll("dd")].some(dd => dd.textContent.match(wanted));
    row.hidden = !["all", row.firstChild.textContent, main && "main"].includes(system.value);
  }
  const kept = here.filter(item => !wanted || matches(item, wanted).length);
  const shown = kept.slice(0, most);
  for (const item of items) item.hidden = !shown.includes(item);
  CSS.highlights?.set("match", new Highlight(...wanted ? shown.flatMap(item => matches(item, wanted)) : []));
  found.value = `${shown.length} shown of ${kept.length}` + (wanted ? ` that match, among ${here.length}` : "");
  further.hidden = shown.length === kept.length;
}

document.forms.filters.addEventListener("input", () => { most = STEP; filter(); });
document.forms.filters.addEventListener("submit", event => event.preventDefault());
further.addEventListener("click", () => { most += 5 * STEP; filter(); });
// After Back, the browser puts the form's values back without an input event.
addEventListener("pageshow", () => setTimeout(filter));
filter();
