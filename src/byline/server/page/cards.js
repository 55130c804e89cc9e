import { $, make } from "./dom.js";

const QUOTED_CHARACTERS = 240;

function copyButton(text) {
  const button = make("button", { className: "quiet", ariaLive: "polite" }, "Copy");
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      // A page that is not on localhost or HTTPS has no clipboard.
      getSelection().selectAllChildren($(".text", button.closest("li")));
      button.textContent = document.execCommand("copy") ? "Copied" : "Selected: now copy it";
    }
    setTimeout(() => (button.textContent = "Copy"), 2000);
  };
  return button;
}

function tools({ text, length }, limit) {
  const meter = limit && make("meter", { max: limit, value: length, ariaLabel: "Length" });
  const count = make("span", {}, limit ? `${length} of ${limit}` : `${length} characters`);
  return make("div", { className: "tools" }, meter, count, copyButton(text));
}

function evidence(summary, quotes, remark) {
  if (!quotes.length && !remark) return null;
  const cut = (quote) => (quote.length > QUOTED_CHARACTERS ? `${quote.slice(0, QUOTED_CHARACTERS).toWellFormed()}…` : quote);
  const list = make("ul", {}, ...quotes.map((quote) => make("li", { dir: "auto" }, cut(quote))));
  return make("details", {}, make("summary", {}, summary), remark && make("p", {}, remark), list);
}

export function bioCard(bio, name, platform) {
  const profile = make(
    "div",
    { className: "profile" },
    make("span", { className: "avatar", ariaHidden: "true" }, [...name.replace(/^@/, "")][0]?.toUpperCase()),
    make("span", { className: "name" }, make("b", { dir: "auto" }, name), platform.name && make("span", { className: "muted" }, ` on ${platform.label}`)),
    make("p", { className: "text", dir: "auto" }, bio.text),
  );
  return make("li", {}, profile, tools(bio, platform.bio), evidence("The posts behind it", bio.evidence.posts));
}

// The parts of a headline, each with the kind of mark that it gets.
function marked(text, { habits, buzzwords }) {
  const kinds = Array(text.length).fill("");
  const mark = (start, length, kind) => start >= 0 && kinds.fill(kind, start, start + length);
  for (const word of buzzwords) {
    // A buzzword counts in any of its forms.
    const stem = word.replace(/(?<=.{3})(?:ing|ed|ies|es|s|e|y)$/, "").replace(/[^\p{L}\p{N}]/gu, ".");
    const pattern = /\p{Script=Han}/u.test(word) ? stem : `(?<![\\p{L}\\p{N}])${stem}\\p{L}{0,4}(?!\\p{L})`;
    for (const found of text.matchAll(new RegExp(pattern, "giu"))) mark(found.index, found[0].length, "buzzword");
  }
  for (const habit of habits) {
    const [, kind, own] = habit.match(/^(series:|emoji:|ends in) (.+)$/s) ?? [];
    const pieces = kind === "ends in" || text.includes(own) ? [own] : (own?.split(" ") ?? []);
    for (const piece of pieces) mark(kind === "ends in" ? text.lastIndexOf(piece) : text.indexOf(piece), piece.length, "habit");
  }
  const parts = [];
  for (let start = 0, stop = 1; start < text.length; stop++) {
    if (kinds[stop] === kinds[start]) continue;
    const part = text.slice(start, stop);
    parts.push(kinds[start] ? make("mark", { className: kinds[start] }, part) : part);
    start = stop;
  }
  return parts;
}

export function headlineCard(headline, platform) {
  const { habits, buzzwords, earlier_headlines: earlier } = headline.evidence;
  const remark = [habits.length && `Your habits: ${habits.join("; ")}.`, buzzwords.length && `Buzzwords: ${buzzwords.join(", ")}.`];
  return make(
    "li",
    {},
    make("p", { className: "text", dir: "auto" }, ...marked(headline.text, headline.evidence)),
    tools(headline, platform.headline),
    evidence("What it draws on", earlier, remark.filter(Boolean).join(" ")),
  );
}
