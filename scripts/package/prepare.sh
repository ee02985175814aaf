#!/bin/sh
# npm runs this after `npm ci`, before `npm pack`, and in its temporary clone of a git URL.
if [ ! -d node_modules/vite ]; then
  echo 'Echelon cannot be built, because its packages are not installed. In a clone, run "npm ci".' >&2
  echo 'npm leaves them out of a global install from a git URL. Run "npm pack URL", and install that tarball.' >&2
  exit 1
fi
exec npm run build
