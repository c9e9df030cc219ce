// The data. A node is a set of objects: their indices, largest object first.

async function loadBuild(element) {
  const bytes = await gunzip(decodeBase64(element.textContent));
  element.remove();
  const end = bytes.indexOf(10);
  const build = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  for (const list of ["containers", "types", "duplicates", "dangling", "problems"]) build[list] ??= [];
  for (const column of ["container", "type", "size", "name"]) build.objects[column] ??= [];
  build.ids = new DataView(bytes.slice(end + 1).buffer);
  build.paths = build.containers.map(container => container.path);
  return build;
}

function decodeBase64(text) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const binary = atob(text), bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

async function gunzip(packed) {
  const {readable, writable} = new DecompressionStream("gzip");
  const writer = writable.getWriter(), reader = readable.getReader();
  writer.write(packed);
  writer.close();
  // A gzip stream ends with its size.
  const bytes = new Uint8Array(new DataView(packed.buffer).getUint32(packed.length - 4, true));
  for (let at = 0; at < bytes.length;) {
    const {value} = await reader.read();
    bytes.set(value, at);
    at += value.length;
  }
  return bytes;
}

const objectID = (build, i) => String(build.ids.getBigInt64(8 * i, true));

// searchTerms returns a pattern for each word. A star separates words too.
function searchTerms(query) {
  const literal = text => text.replace(/[\\^$.+?()[\]{}|]/g, "\\$&");
  return query.split(/[\s*]+/).filter(Boolean).map(word => new RegExp(literal(word), "i"));
}

// matchingObjects returns those in whose name, type or container every term occurs.
function matchingObjects(build, terms) {
  const {name, type, container} = build.objects;
  let indices = new Uint32Array(name.length);
  for (let i = 0; i < indices.length; i++) indices[i] = i;
  for (const term of terms) {
    const types = build.types.map(text => term.test(text)), paths = build.paths.map(text => term.test(text));
    indices = indices.filter(i => types[type[i]] || paths[container[i]] || term.test(name[i]));
  }
  return indices;
}

// makeNode returns a node that splits by each of levels in turn, then into objects.
function makeNode(build, label, indices, levels) {
  let size = 0;
  for (let k = 0; k < indices.length; k++) size += build.objects.size[indices[k]];
  return {label, indices, levels, size};
}

function groupsOf(build, node) {
  if (node.groups) return node.groups;
  const [level, ...below] = node.levels, {indices} = node;
  const keys = build.objects[level], labels = level === "type" ? build.types : build.paths;
  // A counting sort, which keeps each group in order of size.
  const next = new Uint32Array(labels.length), used = [];
  for (let k = 0; k < indices.length; k++) if (next[keys[indices[k]]]++ === 0) used.push(keys[indices[k]]);
  const sorted = new Uint32Array(indices.length);
  let end = 0;
  const ranges = used.map(key => {
    const start = end;
    end += next[key];
    next[key] = start;
    return sorted.subarray(start, end);
  });
  for (let k = 0; k < indices.length; k++) sorted[next[keys[indices[k]]]++] = indices[k];
  const groups = used.map((key, n) => ({...makeNode(build, labels[key], ranges[n], below), type: level === "type" ? key : node.type}));
  return node.groups = groups.sort((a, b) => b.size - a.size);
}

function objectNode(build, i) {
  const {name, type, size} = build.objects;
  return {label: name[i] || build.types[type[i]], size: size[i], type: type[i], object: i};
}

// childrenOf returns at most limit children of at least minimum size, and one
// more that holds the rest. It always shows a few, so that zooming gets somewhere.
function childrenOf(build, node, limit, minimum, atLeast) {
  const groups = node.levels.length > 0 && groupsOf(build, node), count = (groups || node.indices).length;
  const children = [];
  let rest = node.size;
  for (let k = 0; k < count; k++) {
    const child = groups ? groups[k] : objectNode(build, node.indices[k]);
    if (k >= atLeast && k < count - 1 && (k >= limit || child.size < minimum)) {
      children.push(restOf(node, groups, k, rest));
      break;
    }
    children.push(child);
    rest -= child.size;
  }
  return children;
}

function restOf(node, groups, from, size) {
  const count = (groups || node.indices).length - from;
  const noun = {container: "bundles", type: "types"}[node.levels[0]] ?? "objects";
  const rest = {label: `${count.toLocaleString("en")} smaller ${noun}`, size, levels: node.levels, type: node.type, isRest: true};
  if (!groups) return {...rest, indices: node.indices.subarray(from)};
  let indices;
  return {
    ...rest,
    groups: groups.slice(from),
    get indices() { return indices ??= mergedIndices(this.groups); },
  };
}

function mergedIndices(groups) {
  const indices = new Uint32Array(groups.reduce((sum, group) => sum + group.indices.length, 0));
  let at = 0;
  for (const group of groups) {
    indices.set(group.indices, at);
    at += group.indices.length;
  }
  return indices.sort();
}
