// Turns the text of a search into conditions. Each has a `test` of a resource, and its `meaning`.

// Such as ">4MiB" or "1.5 GB". As on the command line, KiB is 1024 bytes and KB is 1000.
const BYTES_TERM = /(?<=^|\s)([<>]=?)?\s*(\d+(?:\.\d+)?) ?(?:([kmgt])(i?))?b(?=\s|$)/gi;
// Such as "2048x1024".
const SHAPE_TERM = /(?<=^|\s)(\d+) ?[x\u00d7] ?(\d+)(?=\s|$)/gi;
// Such as ">2048".
const SIDE_TERM = /(?<=^|\s)([<>]=?)\s*(\d+)(?=\s|$)/g;
const POWER_OF_PREFIX = { k: 1, m: 2, g: 3, t: 4 };
const COMPARISONS = {
  "<": { words: "under", holds: (value, limit) => value < limit },
  "<=": { words: "at most", holds: (value, limit) => value <= limit },
  ">": { words: "over", holds: (value, limit) => value > limit },
  ">=": { words: "at least", holds: (value, limit) => value >= limit },
};

// `candidates` is all that could be found.
function searchConditions(search, candidates) {
  const conditions = [];
  let rest = search;

  function takeTerms(term, conditionOf) {
    for (const match of rest.matchAll(term)) {
      conditions.push(conditionOf(...match.slice(1)));
    }
    rest = rest.replace(term, "").trim();
  }

  takeTerms(BYTES_TERM, bytesCondition);
  takeTerms(SHAPE_TERM, shapeCondition);
  takeTerms(SIDE_TERM, sideCondition);
  if (rest !== "") {
    conditions.push(nameCondition(rest, candidates));
  }
  return conditions;
}

function bytesCondition(sign = ">=", number, prefix = "", binaryMark = "") {
  const base = binaryMark === "" ? 1000 : 1024;
  const power = POWER_OF_PREFIX[prefix.toLowerCase()] ?? 0;
  const limit = Math.floor(Number(number) * base ** power);
  const { words, holds } = COMPARISONS[sign];
  return {
    meaning: `${words} ${bytesText(limit)}`,
    test: (resource) => holds(resource.bytes, limit),
  };
}

function shapeCondition(width, height) {
  const shape = `${width}x${height}`;
  const regex = new RegExp(`^${shape}(?!\\d)`);
  return { meaning: `${shape} texels`, test: (resource) => regex.test(resource.size) };
}

function sideCondition(sign, number) {
  const { words, holds } = COMPARISONS[sign];
  return {
    meaning: `longest side ${words} ${number} texels`,
    test: (resource) => holds(longestSide(resource), Number(number)),
  };
}

// Returns NaN for a buffer, whose width is in bytes, and for what could not be sized.
function longestSide(resource) {
  if (resource.format === "UNKNOWN") {
    return NaN;
  }
  resource.longestSide ??= Math.max(...resource.size.split("x").map((side) => parseInt(side)));
  return resource.longestSide;
}

// Text is a glob. But if it matches nothing and has no wildcard, it is taken for parts of names.
function nameCondition(text, candidates) {
  const regex = globRegex(text);
  const matchesGlob = (resource) => regex.test(foldedName(resource));
  if (/[*?]/.test(text) || candidates.some(matchesGlob)) {
    return { meaning: `matching the glob ${text}`, test: matchesGlob };
  }
  const words = folded(text).split(/\s+/);
  return {
    meaning: `with \u201c${text}\u201d in the name, format or size`,
    test: (resource) => words.every((word) => hasWord(resource, word)),
  };
}

function hasWord(resource, word) {
  if (foldedName(resource).includes(word)) {
    return true;
  }
  if (/^\d+$/.test(word)) {
    return longestSide(resource) === Number(word);
  }
  return resource.format.toLowerCase().includes(word);
}

function foldedName(resource) {
  resource.foldedName ??= folded(resource.name);
  return resource.foldedName;
}
