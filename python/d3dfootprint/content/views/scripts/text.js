// Words, figures and elements. Users' text only ever becomes a text node, never markup.

const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
// A line may end after a slash, an underscore, a hyphen or a space.
const BETWEEN_WORDS = /(?<=[/\\_\- ])/;
const SHORT_HYPHENATED_WORD = /((?<=^|[\s(])[\w-]{0,15}-\w{1,15})/;
// It rounds as Python does, so that a figure is the same all over the page.
const ONE_DECIMAL = new Intl.NumberFormat("en", {
  minimumFractionDigits: 1,
  maximumFractionDigits: 1,
  roundingMode: "halfEven",
  useGrouping: false,
});

function bytesText(bytes) {
  if (bytes < 1024) {
    return `${bytes} B`;
  }
  const power = Math.min(Math.floor(Math.log2(bytes) / 10), BYTE_UNITS.length - 1);
  return `${ONE_DECIMAL.format(bytes / 1024 ** power)} ${BYTE_UNITS[power]}`;
}

function countText(count) {
  return count.toLocaleString("en");
}

function counted(count, noun) {
  if (count === 1) {
    return `1 ${noun}`;
  }
  return `${countText(count)} ${noun}s`;
}

function byId(id) {
  return document.getElementById(id);
}

function newElement(tag, className = "", text = "") {
  const element = document.createElement(tag);
  element.className = className;
  element.textContent = text;
  return element;
}

function newLink(text, onClick) {
  const link = newElement("button", "link", text);
  link.onclick = onClick;
  allowLineBreaks(link);
  return link;
}

function wordsOf(name) {
  return name.split(BETWEEN_WORDS);
}

// Lets a long name wrap between its words. A browser would take all of it for one word.
function allowLineBreaks(element) {
  const words = wordsOf(element.textContent);
  element.replaceChildren();
  for (const word of words) {
    element.append(word, document.createElement("wbr"));
  }
}

// Stops a sentence from wrapping inside a word such as --assume or amd-rdna3.
function keepHyphenatedWords(element) {
  const pieces = element.textContent.split(SHORT_HYPHENATED_WORD);
  element.replaceChildren();
  for (const [index, piece] of pieces.entries()) {
    const isHyphenated = index % 2 === 1;
    element.append(isHyphenated ? newElement("span", "whole", piece) : piece);
  }
}
