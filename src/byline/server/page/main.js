import { ask, request } from "./api.js";
import { bioCard, headlineCard } from "./cards.js";
import { $, cancel, counted, make, say, working } from "./dom.js";

const LABELS = { x: "X", linkedin: "LinkedIn", wordpress: "WordPress" };
const MOST_FILE_BYTES = 2e9;
const MOST_DRAFT_CHARACTERS = 50_000;
const EXTRACTIVE = "Byline's model does not write this language, so these are put together from your own words.";

// All that the page knows of a person. It is in this tab's memory alone.
let person = { posts: [], topics: new Map() };
let file;
let limits = {};

function platform() {
  const { value: name, selectedOptions } = $("#platform");
  return { name: name || undefined, label: selectedOptions[0]?.text, ...limits[name] };
}

function meet(posts, trends) {
  person = { posts, trends, topics: new Map() };
  for (const section of ["#bios", "#headlines", "#report"].map((id) => $(id))) {
    cancel(section);
    say(section, "");
    $(".results", section)?.replaceChildren();
  }
  $("#focus").value = "";
  $("#topics").hidden = $("#report iframe").hidden = $("#save-report").hidden = $("#legend").hidden = true;
  $("#focus-form").hidden = $("#report").hidden = !posts.length;
  if (posts.length) writeAll();
}

function writeAll() {
  if (person.posts.length) writeBios();
  if ($("#draft").value.trim()) writeHeadlines();
}

function showReading(...lines) {
  $("#reading").replaceChildren(...lines.filter(Boolean).map((line) => make("p", {}, line)));
  $("#reading").hidden = false;
}

function showDoubt(id, isOpen) {
  $(id).parentElement.hidden = !isOpen;
}

function takeFile(chosen) {
  file = chosen;
  for (const id of ["#author", "#dates", "#column"]) {
    $(id).value = "";
    showDoubt(id, false);
  }
  if (file) readFile();
}

function readFile() {
  meet([]);
  showReading();
  working($("#posts"), `Reading ${file.name}…`, async (signal) => {
    if (file.size > MOST_FILE_BYTES) throw new Error(`${file.name} is over 2 GB. Remove its folders of photos and videos, and zip it again.`);
    const choices = { name: file.name, author: $("#author").value, dates: $("#dates").value, text_column: $("#column").value };
    const query = new URLSearchParams(Object.entries(choices).filter(([, value]) => value));
    const reading = await ask(`/v1/sources?${query}`, { file, signal }).catch((error) => {
      if (error.detail?.includes("--dates")) showDoubt("#dates", true);
      if (error.detail?.includes("--column text")) showDoubt("#column", true);
      throw error;
    });
    const { posts, read, note } = reading;
    showReading(note, posts.length > 0 && posts.length < read && `The newest ${counted(posts.length, "post")} are used.`);
    if (posts.length) return meet(posts);
    const authors = Object.entries(reading.authors).sort(([, one], [, other]) => other - one);
    $("#author").replaceChildren(new Option("Choose…", ""), ...authors.map(([name, count]) => new Option(`${name} (${count})`, name)));
    showDoubt("#author", true);
    return "These posts are by several authors. Choose one.";
  });
}

function tryExamples() {
  takeFile(undefined);
  working($("#posts"), "Opening the examples…", async (signal) => {
    const { posts, trends, draft } = await ask("/page/examples.json", { signal });
    // A draft of the visitor's own is not thrown away.
    if (!$("#draft").value.trim()) $("#draft").value = draft;
    showReading(`The examples: ${counted(posts.length, "post")} by a fictional beekeeper, and recent headlines from the same field.`);
    meet(posts, trends);
  });
}

function showTopics() {
  const list = $("#topics div");
  if ($("#topics").hidden) list.replaceChildren();
  // Switches that are there stay in place, so that the keyboard's focus does too.
  for (const name of [...person.topics.keys()].slice(list.children.length)) {
    const onchange = ({ target }) => {
      person.topics.set(name, target.checked);
      writeBios();
    };
    list.append(make("label", { className: "topic", dir: "auto" }, make("input", { type: "checkbox", checked: true, onchange }), name));
  }
  $("#topics").hidden = !person.topics.size;
}

const remarkOn = (suggestions) => (suggestions[0].evidence.method[0] === "extractive" ? EXTRACTIVE : "");

function writeBios() {
  working($("#bios"), "Writing bios…", async (signal) => {
    const { posts, topics } = person;
    const avoid = [...topics].filter(([, isOn]) => !isOn).map(([name]) => name);
    const json = { posts, avoid, focus: $("#focus").value, platform: platform().name };
    const { suggestions } = await ask("/v1/bios", { json, signal });
    for (const name of suggestions.flatMap((bio) => bio.evidence.interests)) if (!topics.has(name)) topics.set(name, true);
    showTopics();
    const name = posts.findLast((post) => post.author)?.author ?? "You";
    $("#bios .results").replaceChildren(...suggestions.map((bio) => bioCard(bio, name, platform())));
    return remarkOn(suggestions);
  });
}

function writeHeadlines() {
  working($("#headlines"), "Writing headlines…", async (signal) => {
    const draft = $("#draft").value.slice(0, MOST_DRAFT_CHARACTERS);
    const json = { draft, history: person.posts.filter((post) => post.title), trends: person.trends, platform: platform().name };
    const { suggestions } = await ask("/v1/headlines", { json, signal });
    $("#headlines .results").replaceChildren(...suggestions.map((headline) => headlineCard(headline, platform())));
    $("#legend").hidden = !$("#headlines .results mark");
    return remarkOn(suggestions) || (json.history.length ? "" : "Add posts that have titles, and these will follow your style.");
  });
}

function openReport() {
  working($("#report"), "Making the report…", async (signal) => {
    const html = await (await request("/v1/report", { json: { posts: person.posts }, signal })).text();
    const [frame, link] = [$("#report iframe"), $("#save-report")];
    URL.revokeObjectURL(link.href);
    Object.assign(link, { href: URL.createObjectURL(new Blob([html], { type: "text/html" })), hidden: false });
    Object.assign(frame, { srcdoc: html, hidden: false });
    $("#report").scrollIntoView();
  });
}

const submitted = (act) => (event) => {
  event.preventDefault();
  act();
};

$("#choose").onclick = () => $("#file").click();
$("#file").onchange = ({ target }) => {
  if (target.files.length) takeFile(target.files[0]);
  target.value = "";
};
$("#examples").onclick = tryExamples;
$("#author").onchange = $("#dates").onchange = $("#column").onchange = readFile;
$("#platform").onchange = writeAll;
$("#focus-form").onsubmit = submitted(writeBios);
$("#draft-form").onsubmit = submitted(writeHeadlines);
$("#open-report").onclick = openReport;

const bringsFiles = (event) => event.dataTransfer.types.includes("Files");
document.ondragover = (event) => {
  if (!bringsFiles(event)) return;
  event.preventDefault();
  document.body.classList.add("dragging");
};
document.ondragleave = () => document.body.classList.remove("dragging");
document.ondrop = (event) => {
  if (!bringsFiles(event)) return;
  event.preventDefault();
  document.body.classList.remove("dragging");
  const { files, items } = event.dataTransfer;
  if (files.length > 1 || items[0].webkitGetAsEntry()?.isDirectory) {
    say($("#posts"), "Drop one file. For a folder or several files, zip them first.", true);
  } else {
    takeFile(files[0]);
  }
};

working($("#posts"), "", async () => {
  limits = await ask("/v1/platforms");
  const options = Object.keys(limits).map((name) => new Option(LABELS[name] ?? name[0].toUpperCase() + name.slice(1), name));
  $("#platform").replaceChildren(...options, new Option("No limit", ""));
});
