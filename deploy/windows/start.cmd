@echo off
title Avinas Club
if exist "%~dp0program\python.exe" goto start
chcp 65001 >nul
echo Pirma išskleiskite ZIP failą: spustelėkite jį dešiniuoju klavišu ir pasirinkite „Išskleisti viską“.
echo Unpack the ZIP file first: right-click it and choose "Extract All".
pause
exit /b 1

:start
echo Palaukite... Please wait...
"%~dp0program\python.exe" -m avinas_club hall %*
if not errorlevel 1 exit /b 0
rem The window stays, so that the message can be read.
pause
exit /b 1
