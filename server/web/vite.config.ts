import { defineConfig } from 'vite'

export default defineConfig({
  root: import.meta.dirname,
  // Relative paths let the same files work from any static host, under any folder.
  base: './',
  // The content security policy allows no data: URL for scripts or styles.
  build: { assetsInlineLimit: 0, modulePreload: { polyfill: false }, license: { fileName: 'LICENCES.md' } },
})
