export const LIMITS = {
  questions: 200,
  options: 500,
  argumentBytes: 2 * 1024 * 1024,
  fileBytes: 1024 * 1024,
  /** In a repository's changes: the files, the bytes of their larger sides together, and the largest that is shown. */
  changedFiles: 5000,
  changesBytes: 50 * 1024 * 1024,
  changedFileBytes: 4 * 1024 * 1024,
  depth: 32,
  comments: 500,
  unsent: 2000,
  /** In one message from a page. Clearing all that the largest ask restored makes about 2,200. */
  edits: 2500,
  images: 10,
  /** Providers cap a whole request, and images stay in the conversation. */
  attachedBytes: 8_000_000,
  imageBytes: 10 * 1024 * 1024,
} as const;
