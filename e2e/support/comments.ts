// Comment lines in a result.

/** The last line of a result that has comments. `id` is the number of the first. */
export const howToReply = (id: number, source = "file") =>
  `To answer a comment, ask again with the same ${source} and replies: [{"id":${id},"text":"…"}].`;

/** A result without the threads' numbers and that last line, for a test that is about the comments' places. */
export const withoutNumbers = (result: string) =>
  result.replace(/ \[#\d+\]$/gm, "").replace(/\nTo answer a comment, .*/, "");
