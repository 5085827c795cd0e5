// Text from the user or the server enters the page only as text nodes, never as HTML.

const $ = (id) => document.getElementById(id);
const terms = new Set();
let latest = null; // controls the request under way, which a newer one replaces

function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

async function ask(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server did not answer. Is dpage serve still running?");
  });
  if (response.ok) return response.json();
  if (response.status === 413) throw new Error("The text is too long for this server.");
  const { detail } = await response.json().catch(() => ({}));
  const cause = detail?.replace(/^texts\.0: /, "") ?? `the server failed (${response.status})`;
  throw new Error(`Not rewritten: ${cause}.`);
}

function report({ status = "", error = "", waiting = false }) {
  $("status").textContent = status;
  $("error").textContent = error;
  $("results").ariaBusy = waiting;
  document.body.classList.toggle("waiting", waiting);
  if (error) $("results").hidden = true;
}

async function rewrite() {
  latest?.abort();
  const { signal } = (latest = new AbortController());
  addTerm($("term").value); // typed, but not yet added
  if (!$("text").value.trim()) {
    report({ error: "Type a text to rewrite." });
    return $("text").focus();
  }
  report({ status: "Rewriting…", waiting: true });
  const body = JSON.stringify({ texts: [$("text").value], protect: [...terms], changes: true });
  const headers = { "Content-Type": "application/json" };
  try {
    const [model, { results }] = await Promise.all([
      ask("health", { signal }),
      ask("paraphrase", { method: "POST", headers, body, signal }),
    ]);
    show(results[0], model);
  } catch (error) {
    if (!signal.aborted) report({ error: error.message });
  }
}

function show(record, model) {
  const count = record.paraphrases.length;
  if (record.reason) return report({ error: `No rewrite: ${record.reason}.` });
  const rows = Array.from({ length: model.patterns }, (_, index) => {
    const place = record.patterns ? record.patterns.indexOf(index + 1) : index;
    return row(model.names[index] ?? `Pattern ${index + 1}`, record, place);
  });
  $("rewrites").replaceChildren(...rows);
  $("meaning-help").hidden = !record.meaning;
  $("results").hidden = false;
  report({ status: count === 1 ? "1 rewrite" : `${count} rewrites` });
  $("rewrites").firstChild.scrollIntoView({ block: "nearest" });
}

function row(name, record, place) {
  const item = $("rewrite-row").content.firstElementChild.cloneNode(true);
  const [heading, meaning, words, button] = item.children;
  heading.textContent = name;
  if (!record.paraphrases[place]) {
    item.className = "absent";
    words.textContent = "No rewrite from this pattern passed the checks.";
    button.remove();
    return item;
  }
  meaning.textContent = [
    record.meaning && `meaning ${record.meaning[place].toFixed(2)}`,
    record.repeated?.[place] && "repeats another text",
    record.faults?.[place],
  ].filter(Boolean).join(", ");
  for (const [piece, changed] of record.changes[place]) {
    words.append(changed ? element("mark", piece) : piece);
  }
  button.ariaLabel = `Copy: ${name}`;
  button.onclick = () => copy(words, button, name);
  return item;
}

async function copy(words, button, name) {
  let copied = true;
  try {
    await navigator.clipboard.writeText(words.textContent);
  } catch {
    // There is no navigator.clipboard over plain HTTP to another machine, as from a phone.
    getSelection().selectAllChildren(words);
    copied = document.execCommand("copy");
  }
  for (const other of $("rewrites").querySelectorAll("button")) {
    other.textContent = copied && other === button ? "Copied" : "Copy";
  }
  $("status").textContent = copied ? `Copied: ${name}` : "Selected, for you to copy";
}

function addTerm(typed) {
  const term = typed.trim();
  $("term").value = "";
  if (!term || terms.has(term)) return false;
  terms.add(term);
  const item = document.createElement("li");
  const button = item.appendChild(element("button", term));
  button.type = "button";
  button.ariaLabel = `Stop protecting ${term}`;
  button.onclick = () => {
    terms.delete(term);
    item.remove();
    $("protect").focus();
    renew();
  };
  $("terms").append(item);
  return true;
}

function protect() {
  const { value, selectionStart, selectionEnd } = $("text");
  if (addTerm($("term").value || value.slice(selectionStart, selectionEnd))) renew();
  else $("term").focus();
}

// Rewrites on show must never be for other terms than those on show.
function renew() {
  if (latest && $("text").value.trim()) rewrite();
  else $("results").hidden = true;
}

$("protect").onclick = protect;
$("form").onsubmit = (event) => {
  event.preventDefault();
  rewrite();
};
$("form").onkeydown = (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  const action = event.ctrlKey || event.metaKey ? rewrite : event.target === $("term") && protect;
  if (!action) return;
  event.preventDefault();
  action();
};
