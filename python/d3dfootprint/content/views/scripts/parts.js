// Splits resources into the parts that the map can draw: folders, files and families.
// A family is the files of one folder whose names start with the same words, such as rock_*.
// A part is a group from `groupBy`, whose key is a start of all its members' paths.

const FOLDER_END = /\//g;
const WORD_END = /[/_\- .]/g;
// Parts describe their whole well if those that are large enough hold this share of its bytes.
const WELL_DESCRIBED_SHARE = 0.7;

function asOnePart(members) {
  return { key: "", members, bytes: sumOf(members) };
}

// Returns the parts of a whole, the largest first. One below `leastBytes` is too small to draw.
function splitIntoParts(whole, leastBytes) {
  const foldersAndFiles = splitAt(whole, FOLDER_END);
  const drawnBytes = bytesInLargeParts(foldersAndFiles, leastBytes);
  if (drawnBytes >= whole.bytes * WELL_DESCRIBED_SHARE) {
    return foldersAndFiles;
  }
  const families = splitAt(whole, WORD_END);
  if (bytesInLargeParts(families, leastBytes) > drawnBytes) {
    return families;
  }
  return foldersAndFiles;
}

function bytesInLargeParts(parts, leastBytes) {
  return sumOf(parts.filter((part) => part.bytes >= leastBytes));
}

// Groups a part's members by their paths, up to the first `end` after the start that they share.
function splitAt(part, end) {
  const sharedLength = sharedStart(part).length;
  return groupBy(part.members, ({ path }) => {
    end.lastIndex = sharedLength;
    return end.test(path) ? path.slice(0, end.lastIndex) : path;
  });
}

function sharedStart(part) {
  part.sharedStart ??= findSharedStart(part);
  return part.sharedStart;
}

function findSharedStart({ key, members }) {
  let start = members[0].path;
  for (const { path } of members) {
    while (!path.startsWith(start)) {
      start = start.slice(0, -1);
    }
    if (start.length === key.length) {
      break; // it cannot get any shorter
    }
  }
  return start;
}

function sharedFolder(part) {
  return folderOf(sharedStart(part));
}

// Returns where a click on a part leads. A folder that holds only one other leads into that one.
function placeOf(part) {
  const start = sharedStart(part);
  if (part.members.every((member) => member.path === start)) {
    return { kind: "file", path: start };
  }
  const folder = sharedFolder(part);
  if (folder.length >= part.key.length) {
    return { kind: "folder", path: folder };
  }
  const unfinishedWord = start.split(WORD_END).at(-1);
  return { kind: "family", path: start.slice(0, start.length - unfinishedWord.length) };
}

function isInPlace(resource, place) {
  if (place.kind === "file") {
    return resource.path === place.path;
  }
  return resource.path.startsWith(place.path);
}

// Returns a place's name as seen from a folder above it.
function placeName(place, folder) {
  const name = place.path.slice(folder.length);
  if (place.kind === "family") {
    return `${name}*`;
  }
  return name;
}
