-- Plugin managers load a repository's root, and the Neovim client is in client-nvim/.
local client = vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p:h:h') .. '/client-nvim'
vim.opt.runtimepath:append(client)
dofile(client .. '/plugin/tacit.lua')
