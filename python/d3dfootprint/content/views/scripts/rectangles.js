// Divides a rectangle into smaller ones with given areas.
// The method is "Squarified Treemaps" by Bruls, Huizing and van Wijk, but aims at wide rectangles.

// Names are wider than they are tall.
const BEST_WIDTH_PER_HEIGHT = 2;

// Returns a rectangle for each weight. The weights are positive, and the largest come first.
function divide(whole, weights) {
  const areaPerWeight = (whole.width * whole.height) / weights.reduce((a, b) => a + b, 0);
  const areas = weights.map((weight) => weight * areaPerWeight);
  const rectangles = [];
  let free = whole;
  while (rectangles.length < areas.length) {
    const strip = bestStrip(free, areas.slice(rectangles.length));
    rectangles.push(...strip.rectangles);
    free = strip.free;
  }
  return rectangles;
}

// Puts the first areas along one edge, for as long as that improves their shapes.
function bestStrip(free, areas) {
  const stripOf = free.width > free.height * BEST_WIDTH_PER_HEIGHT ? leftStrip : topStrip;
  let best = stripOf(free, areas.slice(0, 1));
  for (let count = 2; count <= areas.length; count += 1) {
    const longer = stripOf(free, areas.slice(0, count));
    if (worstShape(longer.rectangles) > worstShape(best.rectangles)) {
      break;
    }
    best = longer;
  }
  return best;
}

// Returns 1 if every rectangle has the best shape, and otherwise more.
function worstShape(rectangles) {
  const ratios = rectangles.map(({ width, height }) => width / height / BEST_WIDTH_PER_HEIGHT);
  return Math.max(Math.max(...ratios), 1 / Math.min(...ratios));
}

function topStrip(free, areas) {
  const height = areas.reduce((a, b) => a + b, 0) / free.width;
  const rectangles = [];
  let left = free.left;
  for (const area of areas) {
    const width = area / height;
    rectangles.push({ left, top: free.top, width, height });
    left += width;
  }
  return { rectangles, free: { ...free, top: free.top + height, height: free.height - height } };
}

function leftStrip(free, areas) {
  const strip = topStrip(transposed(free), areas);
  return { rectangles: strip.rectangles.map(transposed), free: transposed(strip.free) };
}

function transposed({ left, top, width, height }) {
  return { left: top, top: left, width: height, height: width };
}
