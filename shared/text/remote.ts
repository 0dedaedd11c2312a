/** Whether the address of an image or a file points off this machine: a URL, or a network path that Windows would fetch. */
export function isRemote(source: string): boolean {
  return /^(?:(?!file:)[a-z][a-z\d+.-]+:|[\\/]{2})/i.test(source);
}
