// Text from the user or the server enters the page only as text nodes, never as HTML.

const $ = (id) => document.getElementById(id);
const terms = new Set();
let latest = null; // controls the request under way, which a newer one replaces
let shown = null; // the request whose rewrites are on show
let model = null; // what /health last said

const SHORTEN = "Shorten it, or rewrite it in parts.";
const REFUSALS = {
  413: `The text is too long for this server. ${SHORTEN}`,
  429: "The server is busy with other texts. Wait a moment, then press Rewrite again.",
  500: "The model failed on this text. Change it a little, or try a sentence at a time.",
  503: "The server has stopped rewriting. Restart dpage serve, then press Rewrite again.",
};

function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function currentRequest() {
  return JSON.stringify({ texts: [$("text").value], protect: [...terms], changes: true });
}

async function ask(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server did not answer. Check that dpage serve is running, and try again.");
  });
  if (response.ok) return response.json();
  const { detail = `status ${response.status}` } = await response.json().catch(() => ({}));
  throw new Error(REFUSALS[response.status] ?? inPlainWords(detail));
}

// The server's own messages are worded for programmers.
function inPlainWords(detail) {
  if (/tokens, over the limit/.test(detail)) return `The text is too long for this model. ${SHORTEN}`;
  if (/^protect\.\d/.test(detail)) return "A protected term is too long. Remove it, and protect its parts.";
  if (/^protect:/.test(detail)) return "There are too many protected terms. Remove some.";
  return `Not rewritten: ${detail.replace(/^texts\.0: /, "")}.`;
}

// Says what the model takes. Returns what is wrong with the text's length, if anything.
function showLimit() {
  if (!model) return "";
  const [length, limit] = [[...$("text").value].length, model.limits.characters];
  const [has, most] = [length, limit].map((number) => number.toLocaleString("en"));
  const kind = model.english ? "English text" : "text like that which it was trained on";
  const over = length > limit;
  $("accepts").textContent =
    `The model takes ${kind}, up to ${most} characters.` + (over ? ` Yours has ${has}.` : "");
  $("accepts").classList.toggle("warning", over);
  return over ? `The text is too long: ${has} characters, and the limit is ${most}. ${SHORTEN}` : "";
}

// Rewrites of another text, or for other terms, must not be copied by mistake.
function markStale() {
  const stale = shown !== currentRequest();
  $("results").classList.toggle("stale", stale);
  $("stale").hidden = !stale || document.body.classList.contains("waiting");
  for (const button of $("rewrites").querySelectorAll("button")) button.disabled = stale;
}

function report({ status = "", error = "", waiting = false }) {
  $("status").textContent = status;
  $("error").textContent = error;
  $("results").ariaBusy = waiting;
  document.body.classList.toggle("waiting", waiting);
  markStale();
  if (!error) return;
  $("results").hidden = true;
  $("error").scrollIntoView({ block: "nearest" });
}

async function rewrite() {
  latest?.abort();
  const { signal } = (latest = new AbortController());
  addTerm($("term").value); // typed, but not yet added
  $("absent").textContent = "";
  if (!$("text").value.trim()) {
    $("text").focus();
    return report({ error: "Type a text to rewrite." });
  }
  report({ status: "Rewriting…", waiting: true });
  const body = currentRequest();
  const headers = { "Content-Type": "application/json" };
  try {
    model = await ask("health", { signal });
    const tooLong = showLimit();
    if (tooLong) return report({ error: tooLong });
    const answer = await ask("paraphrase", { method: "POST", headers, body, signal });
    shown = body;
    showAbsent(answer.absent_terms ?? []);
    show(answer.results[0]);
  } catch (error) {
    if (!signal.aborted) report({ error: error.message });
  }
}

function showAbsent(absent) {
  const quoted = new Intl.ListFormat("en").format(absent.map((term) => `“${term}”`));
  const verb = absent.length > 1 ? "are" : "is";
  $("absent").textContent = quoted && `${quoted} ${verb} not in the text. Check the spelling.`;
}

function show(record) {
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

// After a change of terms, the last rewrites are made again.
function renew() {
  if (latest && $("text").value.trim()) rewrite();
  else $("results").hidden = true;
}

ask("health").then(
  (health) => {
    model = health;
    showLimit();
  },
  (error) => report({ error: error.message }),
);
$("text").oninput = () => {
  $("absent").textContent = "";
  showLimit();
  markStale();
};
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
