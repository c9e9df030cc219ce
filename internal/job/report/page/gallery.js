// Thumbnails. The images are data URLs that the program made itself.

function picture(thumbnail) {
  return Object.assign(element("img", "picture"), {src: thumbnail.image, alt: ""});
}

// withPicture returns a name, after its thumbnail if it has one.
function withPicture(thumbnail, name) {
  return thumbnail ? element("span", "pictured", picture(thumbnail), name) : name;
}

// drawGallery shows the textures of the current zoom, largest first. A click searches for one.
function drawGallery() {
  const shown = new Map();
  for (const i of current().indices) {
    const thumbnail = build.thumbnailOf.get(i);
    if (thumbnail && !shown.has(thumbnail)) shown.set(thumbnail, i);
  }
  byID("gallery").hidden = shown.size === 0 && !build.noThumbnails;
  byID("unpictured").textContent = build.noThumbnails.replace(/^n/, "N");
  byID("pictures").replaceChildren(...[...shown].map(([thumbnail, i]) => {
    const name = build.objects.name[i], copies = thumbnail.objects.length;
    const find = () => { byID("search").value = name; regroup(state.grouping); };
    const size = element("span", "", bytes(build.objects.size[i]), copies > 1 ? element("em", "", ` \u00d7 ${number(copies)}`) : "");
    const card = button(find, picture(thumbnail), element("b", "", name), size, ...thumbnail.caption.split(", ").map(part => element("span", "", part)));
    return Object.assign(card, {title: `${name}\n${thumbnail.caption}\n${placeOf(i)}`});
  }));
}
