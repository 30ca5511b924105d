/** This tab's storage. A browser that blocks a site's storage throws at the mere mention of it. */
export function storage() {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}
