import subprocess
from pathlib import Path

import pytest

from coupled import (
    EDITED_ROW,
    HALF_DONE,
    LIBRARY,
    NEW,
    OLD,
    OTHER_HALF,
    PARSER,
    PRINTER,
    RENAMED,
    on_disk,
    renamed,
)
from planted import PLANTED


@pytest.fixture
def neovim(program, checkout, project, home):
    """Installed as a plugin manager would: the repository's root on the runtime path, and no setup call."""
    nvim = program("nvim")

    def run(scenario):
        before = ["--cmd", f"lua vim.opt.rtp:prepend([[{checkout}]])", "-S", Path(__file__).with_name("user.lua")]
        done = subprocess.run(
            [nvim, "--headless", "-n", "-i", "NONE", *before],
            cwd=project.root,
            env={**home, "SCENARIO": scenario},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.stdout == "passed", done.stdout + done.stderr

    return run


def test_save_suggestion_jump_and_suggestion_gone(neovim):
    neovim(f"""
        vim.cmd.edit('{PARSER}')
        attached()
        write([[{HALF_DONE}]])
        wait_for('an alert', function() return #vim.diagnostic.get(0) > 0 end)
        assert(drawn('└') == {EDITED_ROW + 1})
        assert(drawn('Also change? {PRINTER}') == 1)

        vim.cmd('Tacit why')
        holds(floating(), 'Support empty')
        vim.cmd('Tacit suggest')
        assert(vim.fn.bufname(quickfix('you may also need to change')[1].bufnr) == '{PRINTER}')
        vim.cmd.cclose()

        keys('{EDITED_ROW + 1}G')
        choose('Go to')
        wait_for('the jump', function() return vim.startswith(here(), '{PRINTER}') end)
        attached()
        write([[{OTHER_HALF}]])
        silence()
    """)


def test_rename_save_see_every_use_fix_undo_and_fix_again(neovim, project):
    project.commit(RENAMED)
    neovim(f"""
        vim.cmd.edit('{LIBRARY}')
        attached()
        vim.cmd('silent s/{OLD}/{NEW}/ | silent write')
        assert(drawn('{OLD}') == 1)
        marks(6)

        local visited = {{}}
        for _ = 1, 6 do
          local from = here()
          vim.cmd('Tacit next')
          wait_for('a step', function() return here() ~= from end)
          holds(vim.fn.getline('.'), '{OLD}')
          visited[here()] = true
        end
        assert(vim.tbl_count(visited) == 6)
        attached()
        choose('Replace `{OLD}` with `{NEW}` here')
        marks(5)
        vim.cmd('silent %bdelete!')
        marks(6)

        vim.cmd.edit('{LIBRARY}')
        attached()
        choose('Replace `{OLD}` with `{NEW}` in all 6 places')
        told('Edited 6 places in 3 files')
        silence()
        vim.cmd('Tacit undo')
        marks(6)
        choose('Replace `{OLD}` with `{NEW}` in all 6 places')
        silence()
        vim.cmd('silent wall')
    """)
    assert on_disk(project) == renamed(*RENAMED)


def test_decisions_are_confirmed_and_undone(neovim, project):
    project.write({PARSER: HALF_DONE})
    neovim(f"""
        vim.cmd.edit('{PARSER}')
        for _, decision in ipairs({{ 'Dismiss', 'Never suggest' }}) do
          keys('{EDITED_ROW + 1}G')
          wait_for('an alert', function() return #vim.diagnostic.get(0) > 0 end)
          choose(decision)
          told(decision == 'Dismiss' and 'Dismissed' or 'in tacit.toml')
          silence()
          vim.cmd('Tacit undo')
          told('Undone: ' .. decision:lower())
        end

        will_choose('')
        vim.cmd('Tacit hide')
        told('Hid ')
        vim.cmd('Tacit restore')
        told('Undone: hide')
    """)
    assert not (project.root / "tacit.toml").exists()


def test_a_user_who_enables_lenses_sees_each_once_and_none_stale(neovim):
    neovim(f"""
        vim.api.nvim_create_autocmd('LspAttach', {{
          callback = function(event) vim.lsp.codelens.enable(true, {{ client_id = event.data.client_id }}) end,
        }})
        vim.lsp.codelens.enable(true)
        vim.cmd.edit('{PARSER}')
        attached()
        write([[{HALF_DONE}]])
        drawn('Also change?')
        vim.cmd('Tacit suggest')
        quickfix('you may also need to change')
        vim.cmd.cclose()
        assert(#lenses_drawn() == 1 and #vim.lsp.codelens.get({{ bufnr = 0 }}) == 0)

        vim.system({{ 'git', 'commit', '-qam', 'Half' }}):wait()
        wait_for('the lens to go', function() return #lenses_drawn() == 0 end)
    """)


def test_a_concerns_lens_opens_its_places_and_a_hover_explains(neovim):
    neovim(f"""
        vim.cmd.edit('src/part_0.py')
        assert(drawn('8 of 8 functions') == 1)
        keys('3G^K')
        holds(floating(), 'Raises if damaged')

        keys('gggrx')
        local places = quickfix('checksum')
        assert(#places == 7 and places[1].text == '{PLANTED}')
        keys('<CR>')
        assert(here() == 'src/part_1.py:3', here())

        vim.fn.setqflist({{}}, 'f')
        vim.cmd('Tacit concerns')
        holds(quickfix('concerns')[1].text, '8 places in 8 files')
        vim.cmd('Tacit concerns validate_checksum')
        assert(#quickfix('checksum') == 8)
        vim.cmd.cclose()

        vim.cmd.edit('{PARSER}')
        attached()
        keys('4GwK')
        holds(floating(), '{PRINTER}')
    """)


def test_it_attaches_to_ordinary_files_only_and_changes_nothing_for_other_servers(neovim, project):
    project.write({"NOTES": "no filetype\n"})
    neovim(f"""
        local unwanted = {{}}
        for _, command in ipairs({{ 'edit .git/COMMIT_EDITMSG', 'help tacit', 'enew', 'edit fugitive:///x.py' }}) do
          vim.cmd(command)
          table.insert(unwanted, vim.api.nvim_get_current_buf())
        end
        vim.cmd.edit('NOTES')
        attached()
        vim.cmd.edit('{PARSER}')
        local client = attached()

        assert(#vim.lsp.get_clients() == 1)
        assert(not vim.iter(unwanted):any(function(buffer) return client.attached_buffers[buffer] end))
        assert(not vim.diagnostic.config().virtual_lines and not vim.lsp.codelens.is_enabled({{ bufnr = 0 }}))
        assert(vim.bo.tagfunc == '' and vim.bo.formatexpr == '')

        vim.cmd('checkhealth tacit')
        holds(table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), ' '), 'OK tacit 0.')
    """)


def test_without_the_server_it_is_quiet_until_asked(neovim):
    neovim(f"""
        local told = {{}}
        vim.notify = function(message) table.insert(told, message) end
        vim.lsp.config('tacit', {{ cmd = {{ 'tacit-is-absent', 'serve' }} }})
        vim.cmd.edit('{PARSER}')
        vim.cmd('Tacit suggest')
        assert(#told == 1, vim.inspect(told))
        holds(told[1], 'not installed')
    """)
