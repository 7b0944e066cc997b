export { HipError } from "./base/errors.js";
