local M = {}

local function check_program(program, advice)
  if vim.fn.executable(program) == 0 then
    return vim.health.error(program .. ' is not on PATH', advice)
  end
  local run = vim.system({ program, '--version' }, { text = true }):wait(10000)
  if run.code == 0 then
    vim.health.ok(('%s (%s)'):format(vim.trim(run.stdout), vim.fn.exepath(program)))
  else
    vim.health.error(('%s --version failed: %s'):format(program, vim.trim(run.stderr or '')), advice)
  end
end

function M.check()
  vim.health.start('Programs')
  local command = vim.lsp.config.tacit.cmd
  if type(command) == 'table' then
    local checkout = vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p:h:h:h:h')
    check_program(command[1], { 'Install it: uv tool install ' .. vim.fn.shellescape(checkout) })
  end
  check_program('git', { 'Install git' })

  vim.health.start('Servers')
  if not vim.lsp.is_enabled('tacit') then
    vim.health.warn('Tacit is not enabled', { "Run :lua vim.lsp.enable('tacit')" })
  end
  local clients = vim.lsp.get_clients({ name = 'tacit' })
  for _, client in ipairs(clients) do
    vim.health.ok(('Running in %s, for %d buffer(s)'):format(client.root_dir, vim.tbl_count(client.attached_buffers)))
  end
  if #clients == 0 then
    vim.health.info('None is running. One starts when you open a file in a git repository.')
  end
  vim.health.info('Log: ' .. vim.lsp.log.get_filename())
end

return M
