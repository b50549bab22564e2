@echo off
rem Every command of trea-edge, for the Command Prompt.
setlocal DisableDelayedExpansion
set "PATH=%~dp0{program}\Library\bin;%PATH%"
"%~dp0{program}\python.exe" -I -c "from trea_edge.cli.main import main; main()" %*
exit /b %errorlevel%
