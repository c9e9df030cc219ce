@echo off
rem Adds "Dump with binary2text" and "Extract with webextract" to Explorer's
rem right-click menu, for this user. "explorer-menu remove" takes them away.
rem The entries point at the programs beside this script; run it again if they move.
setlocal DisableDelayedExpansion
set "here=%~dp0"
set "files=HKCU\Software\Classes\*\shell"
set "folders=HKCU\Software\Classes\Directory\shell"
setlocal EnableDelayedExpansion
if /i "%~1"=="remove" goto remove

if not exist "!here!binary2text.exe" goto alone
if not exist "!here!webextract.exe" goto alone
call :add "%files%" binary2text Dump
call :add "%folders%" binary2text Dump
call :add "%files%" webextract Extract
call :add "%folders%" webextract Extract
if defined failed goto failed
echo Added. On Windows 11 the entries are under "Show more options".
exit /b 0

:add
reg add "%~1\assetlens.%2" /ve /d "%3 with %2" /f >nul
if errorlevel 1 set failed=1
reg add "%~1\assetlens.%2\command" /ve /d "\"!here!%2.exe\" --pause \"%%1\"" /f >nul
if errorlevel 1 set failed=1
exit /b 0

:remove
for %%P in (binary2text webextract) do (
  reg delete "%files%\assetlens.%%P" /f >nul 2>nul
  reg delete "%folders%\assetlens.%%P" /f >nul 2>nul
)
echo Removed.
exit /b 0

:alone
echo The programs are not beside this script. Unpack the whole archive first.
:failed
pause
exit /b 1
