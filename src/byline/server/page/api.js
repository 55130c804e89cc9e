import { $ } from "./dom.js";

const TRIES_WHEN_BUSY = 10;
// The server's messages name the command line's options.
const IN_PAGE_TERMS = [
  [/name your interests with --focus/, "name an interest in the box above"],
  [/ that --avoid allows/, " that is switched on"],
  [/fewer words to --avoid/, "more topics"],
  [/, or a better model/, ""],
  [/Say which comes first, with --dates.*/, "Choose below which comes first."],
  [/Name the one that holds the posts with --column.*/, "Type the name of the one that holds the posts below."],
  [/--focus/g, "The interest box"],
  [/--avoid/g, "a topic that is switched off"],
];
let token = "";
let asking;

function askForToken() {
  const dialog = $("#ask-token");
  asking ??= new Promise((resolve) => {
    $("#token").value = dialog.returnValue = "";
    dialog.onclose = () => resolve((token = $("#token").value.trim().replace(/[^!-~]/g, "?")));
    dialog.showModal();
  }).finally(() => (asking = undefined));
  return asking;
}

export async function request(path, { json, file, signal } = {}) {
  for (let tries = 1; ; tries++) {
    const headers = { "content-type": json ? "application/json" : "application/octet-stream" };
    if (token) headers.authorization = `Bearer ${token}`;
    // Half of an emoji, as a cut in the wrong place leaves, is not valid in JSON's UTF-8.
    const body = json ? JSON.stringify(json, (_, value) => (typeof value === "string" ? value.toWellFormed() : value)) : file;
    const response = await fetch(path, { method: body ? "POST" : "GET", headers, body, signal }).catch(() => {
      throw new Error("Byline did not answer. Check that it is still running where you started it, and try again.");
    });
    if (response.ok) return response;
    if (response.status === 401 && (await askForToken())) continue;
    if (response.status === 503 && tries < TRIES_WHEN_BUSY) {
      await new Promise((resolve) => setTimeout(resolve, 1000 * response.headers.get("retry-after")));
      continue;
    }
    const { detail } = await response.json().catch(() => ({ detail: `Byline answered ${response.status}. Try again.` }));
    const message = IN_PAGE_TERMS.reduce((text, [option, words]) => text.replace(option, words), detail);
    throw Object.assign(new Error(message), { detail });
  }
}

export const ask = async (path, options) => (await request(path, options)).json();
