// Globs, with the meaning that files/globs.py gives them. A test compares the two.

// A set of characters in brackets, or else one character.
const GLOB_TOKEN = /\[(?:!.|[^!])[^\]]*\]|./gsu;
// Within brackets: a range such as a-z, or else one character.
const SET_MEMBER = /(.)-(.)|./gsu;

// Returns a form of a name in which case, accents' Unicode form and slashes do not differ.
function folded(name) {
  const lowerCase = name.normalize("NFC").toUpperCase().toLowerCase();
  return pathOf(lowerCase).replaceAll("\u03c2", "\u03c3"); // Greek has two lower-case sigmas
}

// Returns a regex for the folded names that a glob matches: whole, by their end or by a folder.
function globRegex(glob) {
  const pattern = folded(glob).replace(/^\.\//, "").replace(/\/+$/, "");
  // Brackets are read both as a set of characters and as part of a name like rock[1].png.
  const readings = new Set([pattern, pattern.replaceAll("[", "[[]")]);
  const sources = [...readings].map(globSource);
  return new RegExp(`(?:^|/)(?:${sources.join("|")})(?:/|$)`, "su");
}

function globSource(pattern, readingIndex) {
  const betweenStars = [""];
  for (const [token] of pattern.matchAll(GLOB_TOKEN)) {
    if (token === "*") {
      betweenStars.push("");
    } else {
      betweenStars[betweenStars.length - 1] += tokenSource(token);
    }
  }

  let source = betweenStars.shift();
  if (betweenStars.length === 0) {
    return source;
  }
  const last = betweenStars.pop();
  for (const [index, piece] of betweenStars.entries()) {
    // A lookahead keeps the first match, so that a glob with many stars does not backtrack.
    const group = `piece${readingIndex}_${index}`;
    source += `(?=(?<${group}>.*?${piece}))\\k<${group}>`;
  }
  return `${source}.*${last}`;
}

function tokenSource(token) {
  if (token === "?") {
    return ".";
  }
  if (token === "[" || !token.startsWith("[")) {
    return characterSource(token);
  }
  if (token.startsWith("[!")) {
    return `[^${setSource(token.slice(2, -1))}]`;
  }
  return `[${setSource(token.slice(1, -1))}]`;
}

function setSource(members) {
  let source = "";
  for (const [member, first, last] of members.matchAll(SET_MEMBER)) {
    if (first === undefined) {
      source += characterSource(member);
    } else if (first.codePointAt(0) <= last.codePointAt(0)) {
      source += `${characterSource(first)}-${characterSource(last)}`;
    }
  }
  return source;
}

function characterSource(character) {
  const code = character.codePointAt(0).toString(16);
  return "\\u{" + code + "}";
}
