// Splits resources into the parts that the map can draw: folders, files and families.
// A family is the files of one folder whose names start with the same words, such as rock_*.

const FOLDER_ENDS = "/";
const WORD_ENDS = "/_- .";
// Parts describe their whole well if those that are large enough hold this share of its bytes.
const WELL_DESCRIBED_SHARE = 0.7;

// Returns groups, the largest first. One below `leastBytes` is too small to draw.
function splitIntoParts(members, leastBytes) {
  const foldersAndFiles = splitAt(members, FOLDER_ENDS);
  const drawnBytes = bytesInLargeParts(foldersAndFiles, leastBytes);
  if (drawnBytes >= sumOf(members) * WELL_DESCRIBED_SHARE) {
    return foldersAndFiles;
  }
  const families = splitAt(members, WORD_ENDS);
  if (bytesInLargeParts(families, leastBytes) > drawnBytes) {
    return families;
  }
  return foldersAndFiles;
}

function bytesInLargeParts(parts, leastBytes) {
  return sumOf(parts.filter((part) => part.bytes >= leastBytes));
}

// Groups resources by their paths, up to the first of the characters `ends` where they differ.
function splitAt(members, ends) {
  const sharedLength = sharedStart(members, ends).length;
  return groupBy(members, ({ path }) => {
    let end = sharedLength;
    while (end < path.length && !ends.includes(path[end])) {
      end += 1;
    }
    return path.slice(0, end + 1);
  });
}

// Returns the longest start that all the paths share and that ends in one of the characters `ends`.
function sharedStart(members, ends) {
  let start = members[0].path;
  for (const { path } of members) {
    while (!path.startsWith(start)) {
      start = start.slice(0, -1);
    }
  }
  while (start !== "" && !ends.includes(start.at(-1))) {
    start = start.slice(0, -1);
  }
  return start;
}

// Returns where a click on a part leads. A folder that holds only one other leads into that one.
function placeOf(part) {
  const { path } = part.members[0];
  if (part.members.every((member) => member.path === path)) {
    return { kind: "file", path };
  }
  const folder = sharedStart(part.members, FOLDER_ENDS);
  if (folder.length >= part.key.length) {
    return { kind: "folder", path: folder };
  }
  return { kind: "family", path: sharedStart(part.members, WORD_ENDS) };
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
