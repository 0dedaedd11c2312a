// Writes commands for the user to paste into their shell.
import { relative } from "node:path";

/**
 * One argument of a command: for sh, zsh and fish, or on Windows for cmd, PowerShell and Git Bash.
 * @param {string} argument
 * @param {NodeJS.Platform} [platform]
 * @returns {string}
 */
export function quote(argument, platform = process.platform) {
  if (/^[\w/.:-]+$/.test(argument)) return argument;
  if (platform !== "win32") return `'${argument.replaceAll("'", "'\\''")}'`;
  // Only double quotes work in cmd, but PowerShell would expand these two characters in them. It is the usual shell.
  return /[$`]/.test(argument) ? `'${argument.replaceAll("'", "''")}'` : `"${argument}"`;
}

/**
 * Whether the user's shell is in this folder. npm runs a script in the package's folder, wherever the user is.
 * @param {string} folder
 * @returns {boolean}
 */
export function isUserIn(folder) {
  const { npm_package_name: scriptOf, INIT_CWD: typedIn } = process.env;
  return relative(folder, (scriptOf === "pi-ask-web" && typedIn) || process.cwd()) === "";
}

/**
 * An npm command for the package in `root`.
 * @param {string} root
 * @param {string} args
 * @returns {string}
 */
export function npmCommand(root, args) {
  return isUserIn(root) ? `npm ${args}` : `npm --prefix ${quote(root)} ${args}`;
}
