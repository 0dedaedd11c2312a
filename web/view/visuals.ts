// Previews and images, which most asks never need. One chunk, so that one fetch makes them all work offline.
export { attach } from "../asks/attach.ts";
export { Enlargeable, Picture } from "./picture.tsx";
export { Preview } from "./preview.tsx";
export { Thumbnails } from "./thumbnails.tsx";
