if vim.g.loaded_tacit then
  return
end
vim.g.loaded_tacit = true

if vim.fn.has('nvim-0.12') == 0 then
  vim.notify('Tacit needs Neovim 0.12 or newer', vim.log.levels.WARN)
  return
end

vim.api.nvim_create_user_command('Tacit', function(call)
  require('tacit.commands').run(call.fargs)
end, {
  nargs = '*',
  desc = 'What else to change, and which concerns run through the code',
  complete = function(typed, line)
    return require('tacit.commands').complete(typed, line)
  end,
})

if vim.g.tacit_autostart ~= false then
  vim.lsp.enable('tacit')
end

local group = vim.api.nvim_create_augroup('tacit', {})

-- vim.lsp.enable() waits for a filetype, but files without one change along with code too.
vim.api.nvim_create_autocmd({ 'BufWinEnter', 'BufWritePre' }, {
  group = group,
  callback = function(event)
    if vim.bo[event.buf].filetype == '' and vim.lsp.is_enabled('tacit') then
      require('tacit.client').attach(event.buf)
    end
  end,
})

-- Neovim watches no files on Linux, so look again when another program may have written some.
vim.api.nvim_create_autocmd({ 'FocusGained', 'VimResume', 'ShellCmdPost', 'TermLeave' }, {
  group = group,
  callback = function()
    for _, client in ipairs(vim.lsp.get_clients({ name = 'tacit' })) do
      local root = { uri = vim.uri_from_fname(client.root_dir), type = vim.lsp.protocol.FileChangeType.Changed }
      client:notify('workspace/didChangeWatchedFiles', { changes = { root } })
    end
  end,
})
