import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  plugins: [react(), tailwindcss()],
  // The server puts a fresh nonce here in each response.
  html: { cspNonce: '__CSP_NONCE__' },
  build: {
    // The content security policy allows no font from a data: URL.
    assetsInlineLimit: 0,
    // A browser test holds the real budget, which is for the gzipped first page.
    chunkSizeWarningLimit: 600,
  },
});
