// squarify shares a rectangle among nodes, largest first, in rows that keep
// the tiles near square (Bruls, Huizing and van Wijk). It returns [node, box] pairs.
function squarify(nodes, {x, y, width, height}) {
  nodes = nodes.filter(node => node.size > 0);
  let left = nodes.reduce((sum, node) => sum + node.size, 0);
  const placed = [];
  for (let from = 0; from < nodes.length;) {
    const upright = width >= height, side = Math.min(width, height);
    const row = bestRow(nodes, from, side, width * height / left);
    const size = row.reduce((sum, node) => sum + node.size, 0), depth = Math.max(width, height) * size / left;
    let along = 0;
    for (const node of row) {
      const length = side * node.size / size;
      placed.push([node, upright ? {x, y: y + along, width: depth, height: length} : {x: x + along, y, width: length, height: depth}]);
      along += length;
    }
    if (upright) [x, width] = [x + depth, width - depth];
    else [y, height] = [y + depth, height - depth];
    left -= size;
    from += row.length;
  }
  return placed;
}

// bestRow takes nodes for as long as the row's worst aspect ratio improves.
function bestRow(nodes, from, side, areaPerByte) {
  let sum = 0, smallest = Infinity, largest = 0, best = Infinity, to = from;
  for (; to < nodes.length; to++) {
    const area = nodes[to].size * areaPerByte;
    [sum, smallest, largest] = [sum + area, Math.min(smallest, area), Math.max(largest, area)];
    const square = (sum / side) ** 2, worst = Math.max(square / smallest, largest / square);
    if (worst > best) break;
    best = worst;
  }
  return nodes.slice(from, to);
}
