--- Draws Tacit's lenses. Neovim's own switch is per buffer, so it would turn on every other server's lenses too.
--- vim.lsp.codelens.run() asks the servers afresh, and so runs these like any others.
local M = {}

local namespace = vim.api.nvim_create_namespace('tacit.lenses')

--- A line above the first one is drawn only in a window that is scrolled up to it.
local function reveal_top(buffer)
  local count = #vim.api.nvim_buf_get_extmarks(buffer, namespace, { 0, 0 }, { 0, -1 }, {})
  for _, window in ipairs(count > 0 and vim.fn.win_findbuf(buffer) or {}) do
    vim.api.nvim_win_call(window, function()
      if vim.fn.line('w0') == 1 then
        vim.fn.winrestview({ topfill = count })
      end
    end)
  end
end

local function draw(buffer, lenses)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  for _, lens in ipairs(lenses) do
    local row = lens.range.start.line
    local line = vim.api.nvim_buf_get_lines(buffer, row, row + 1, false)[1]
    if line then
      local indent = (' '):rep(vim.api.nvim_buf_call(buffer, function()
        return vim.fn.indent(row + 1)
      end))
      local text = { { indent }, { lens.command.title, 'LspCodeLens' } }
      vim.api.nvim_buf_set_extmark(buffer, namespace, row, 0, { virt_lines = { text }, virt_lines_above = true })
    end
  end
  reveal_top(buffer)
end

local function update(client, buffer)
  local tick = vim.b[buffer].changedtick
  local params = { textDocument = vim.lsp.util.make_text_document_params(buffer) }
  client:request('textDocument/codeLens', params, function(failure, lenses)
    if failure or not vim.api.nvim_buf_is_loaded(buffer) or not client.attached_buffers[buffer] then
      return
    elseif vim.b[buffer].changedtick ~= tick then
      return update(client, buffer)
    end
    draw(buffer, lenses or {})
  end, buffer)
end

function M.refresh(client_id)
  local client = vim.lsp.get_client_by_id(client_id)
  for buffer in pairs(client and client.attached_buffers or {}) do
    if vim.api.nvim_buf_is_loaded(buffer) then
      update(client, buffer)
    end
  end
end

--- Neovim's drawing asks for support without naming a buffer, and vim.lsp.codelens.run() names one. Neovim must not
--- draw ours even for a user who enables lenses: once a buffer has been edited, it ignores the server's refreshes.
local function keep_from_neovim(client)
  local supports = client.supports_method
  client.supports_method = function(self, method, buffer)
    return (method ~= 'textDocument/codeLens' or buffer ~= nil) and supports(self, method, buffer)
  end
end

function M.take_over(client)
  keep_from_neovim(client)
  local group = vim.api.nvim_create_augroup('tacit.lenses', {})
  vim.api.nvim_create_autocmd({ 'LspAttach', 'BufWinEnter', 'TextChanged', 'InsertLeave' }, {
    group = group,
    callback = function(event)
      for _, attached in ipairs(vim.lsp.get_clients({ name = client.name, bufnr = event.buf })) do
        update(attached, event.buf)
      end
    end,
  })
  vim.api.nvim_create_autocmd('CursorMoved', {
    group = group,
    callback = function(event)
      if vim.fn.line('.') == 1 then
        reveal_top(event.buf)
      end
    end,
  })
  vim.api.nvim_create_autocmd('LspDetach', {
    group = group,
    callback = function(event)
      local leaving = vim.lsp.get_client_by_id(event.data.client_id)
      if leaving and leaving.name == client.name then
        draw(event.buf, {})
      end
    end,
  })
end

return M
