const folder = new URL('.', location.href).pathname

/** A static host may serve two companies' pages from one origin, and they must not share a session or orders. */
export const storageKey = (name: string): string => `echelon${folder === '/' ? '' : folder}.${name}`
