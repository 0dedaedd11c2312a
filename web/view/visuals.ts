// Previews and images, which most asks never need. One chunk, so that one fetch makes them all work offline.
export { attach } from "../asks/attach.ts";
export { Enlargeable, Picture } from "../controls/picture.tsx";
export { Preview } from "../question/preview.tsx";
export { Thumbnails } from "../question/thumbnails.tsx";
