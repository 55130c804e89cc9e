export const $ = (selector, parent = document) => parent.querySelector(selector);

// Strings become text nodes, so a post can never become markup.
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child));
  return element;
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function say(section, text, isError = false) {
  const status = $(":scope > .status", section);
  status.textContent = text;
  status.classList.toggle("error", isError);
}

const running = new Map();

export function cancel(section) {
  running.get(section)?.abort();
  section.ariaBusy = "false";
}

// Shows progress and failure in a section. Newer work there cancels older, so a slow answer never replaces a fresh one.
export async function working(section, progress, work) {
  cancel(section);
  const { signal } = running.set(section, new AbortController()).get(section);
  section.ariaBusy = "true";
  say(section, progress);
  try {
    say(section, (await work(signal)) ?? "");
  } catch (error) {
    if (signal.aborted) return;
    $(".results", section)?.replaceChildren();
    say(section, error.message, true);
  }
  section.ariaBusy = "false";
}
