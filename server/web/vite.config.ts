import { defineConfig } from 'vite'

export default defineConfig({
  root: import.meta.dirname,
  // Relative paths let the same files work from any static host, under any folder.
  base: './',
  build: {
    // The content security policy allows no data: URL for scripts or styles.
    assetsInlineLimit: 0,
    // A test bounds the first load, compressed. Vite's own warning would alarm whoever installs Echelon.
    chunkSizeWarningLimit: 700,
    modulePreload: { polyfill: false },
    license: { fileName: 'LICENCES.md' },
  },
})
