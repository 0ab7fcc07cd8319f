; Poteza's installer, for one user and without an administrator. .ci/build-installer defines the names in capitals.
Target amd64-unicode
SetCompressor /SOLID lzma
RequestExecutionLevel user
ManifestDPIAware true

!include MUI2.nsh
!include FileFunc.nsh
!include LogicLib.nsh
!include WinVer.nsh
!include Win\COM.nsh
!include Win\Propkey.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Poteza"
!define CLASSES "Software\Classes"
!define WINDOWS_10_1809 17763 ; This is the oldest build on which Qt 6 runs.
!define FILE_TYPE "Poteza.Games"
!define TASK_BAR_ID "Poteza.Poteza" ; frontend/ui/desktop.py gives the window the same.
!define SHORTCUT "$SMPROGRAMS\Poteza.lnk"
!define ICON "$INSTDIR\poteza.ico"
; pythonw.exe has no console. With -I, the settings of any other Python on the computer have no effect.
!define PYTHON "$INSTDIR\runtime\pythonw.exe"
!define ARGUMENTS "-I -m frontend"

Name "Poteza"
OutFile "${INSTALLER}"
InstallDir "$LOCALAPPDATA\Programs\Poteza"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation
BrandingText "Poteza ${VERSION}"
VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName "Poteza"
VIAddVersionKey /LANG=0 FileDescription "Poteza"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "GPL-3.0"

!define MUI_ICON "${WORK}/files/poteza.ico"
!define MUI_UNICON "${WORK}/files/poteza.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${WORK}/side.bmp"
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION Start
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(GamesStay)"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Slovenian

LangString Purpose ${LANG_ENGLISH} "Play and study chess and shogi with engines."
LangString Purpose ${LANG_SLOVENIAN} "Igrajte in preučujte šah in šogi s pogoni."
LangString FileType ${LANG_ENGLISH} "Chess or shogi games"
LangString FileType ${LANG_SLOVENIAN} "Partije šaha ali šogija"
LangString GamesStay ${LANG_ENGLISH} "Poteza will be removed. Your games, library and settings stay in $APPDATA\Poteza."
LangString GamesStay ${LANG_SLOVENIAN} "Poteza bo odstranjena. Vaše partije, knjižnica in nastavitve ostanejo v mapi $APPDATA\Poteza."
LangString StillRunning ${LANG_ENGLISH} "Poteza or Pogon is still running. Close it, and try again."
LangString StillRunning ${LANG_SLOVENIAN} "Poteza ali Pogon se še izvaja. Zaprite program in poskusite znova."
LangString NotEmpty ${LANG_ENGLISH} "$INSTDIR holds other files. Choose an empty or a new folder."
LangString NotEmpty ${LANG_SLOVENIAN} "V mapi $INSTDIR so druge datoteke. Izberite prazno ali novo mapo."
LangString OldWindows ${LANG_ENGLISH} "Poteza needs Windows 10, version 1809 (October 2018), or later."
LangString OldWindows ${LANG_SLOVENIAN} "Poteza potrebuje Windows 10, različico 1809 (oktober 2018), ali novejši sistem."

!macro ForEachExtension ACTION
    !insertmacro ${ACTION} .pgn
    !insertmacro ${ACTION} .kif
    !insertmacro ${ACTION} .kifu
    !insertmacro ${ACTION} .csa
    !insertmacro ${ACTION} .si4
    !insertmacro ${ACTION} .cbh
    !insertmacro ${ACTION} .cbv
!macroend

; Poteza is always offered under "Open with". It becomes the default only where no other program is.
!macro Associate EXTENSION
    WriteRegStr HKCU "${CLASSES}\${EXTENSION}\OpenWithProgids" "${FILE_TYPE}" ""
    ReadRegStr $0 HKCR "${EXTENSION}" ""
    ${If} $0 == ""
        WriteRegStr HKCU "${CLASSES}\${EXTENSION}" "" "${FILE_TYPE}"
    ${EndIf}
!macroend

!macro Dissociate EXTENSION
    DeleteRegValue HKCU "${CLASSES}\${EXTENSION}\OpenWithProgids" "${FILE_TYPE}"
    DeleteRegKey /ifempty HKCU "${CLASSES}\${EXTENSION}\OpenWithProgids"
    ReadRegStr $0 HKCU "${CLASSES}\${EXTENSION}" ""
    ${If} $0 == "${FILE_TYPE}"
        DeleteRegValue HKCU "${CLASSES}\${EXTENSION}" ""
    ${EndIf}
    DeleteRegKey /ifempty HKCU "${CLASSES}\${EXTENSION}"
!macroend

; A program that is running cannot be opened for writing.
!macro WaitUntilClosed PROGRAM
    ${DoWhile} ${FileExists} "${PROGRAM}"
        ClearErrors
        FileOpen $0 "${PROGRAM}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillRunning)" /SD IDCANCEL IDCANCEL`
            Abort "$(StillRunning)"
        ${EndIf}
    ${Loop}
!macroend

!macro WaitForPoteza
    !insertmacro WaitUntilClosed "${PYTHON}"
    !insertmacro WaitUntilClosed "$INSTDIR\runtime\python.exe"
!macroend

!macro RemoveProgram
    RMDir /r "$INSTDIR\runtime"
    RMDir /r "$INSTDIR\licenses"
    Delete "$INSTDIR\bin\poteza.exe"
    Delete "$INSTDIR\bin\pogon.exe"
    RMDir "$INSTDIR\bin"
    Delete "$INSTDIR\LICENSE.txt"
!macroend

!macro ChangePath ACTION
    nsExec::Exec '"$INSTDIR\runtime\python.exe" -I "$INSTDIR\runtime\user_path.py" ${ACTION} "$INSTDIR\bin"'
    Pop $0
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

Function .onInit
    ${IfNot} ${AtLeastWin10}
    ${OrIfNot} ${AtLeastBuild} ${WINDOWS_10_1809}
        MessageBox MB_ICONSTOP "$(OldWindows)" /SD IDOK
        Abort
    ${EndIf}
FunctionEnd

Function Start
    SetOutPath "$DOCUMENTS"
    Exec '"${PYTHON}" ${ARGUMENTS}'
FunctionEnd

; The task bar pins the shortcut that has the same id as the window.
Function GiveShortcutItsId
    !insertmacro ComHlpr_CreateInProcInstance ${CLSID_ShellLink} ${IID_IPersistFile} r0 ""
    ${If} $0 P<> 0
        ${IPersistFile::Load} $0 '("${SHORTCUT}", 2)' ; 2 opens it for reading and writing.
        ${IUnknown::QueryInterface} $0 '("${IID_IPropertyStore}", .r1)'
        ${If} $1 P<> 0
            System::Call '*${SYSSTRUCT_PROPERTYKEY}(${PKEY_AppUserModel_ID}) p .r2'
            System::Call '*(&w64 "${TASK_BAR_ID}") p .r3'
            System::Call '*(l ${VT_LPWSTR}, p r3, p 0) p .r4' ; This is a PROPVARIANT.
            ${IPropertyStore::SetValue} $1 '($2, $4)'
            ${IPropertyStore::Commit} $1 ""
            ${IPersistFile::Save} $0 '("${SHORTCUT}", 1)'
            System::Free $2
            System::Free $3
            System::Free $4
            ${IUnknown::Release} $1 ""
        ${EndIf}
        ${IUnknown::Release} $0 ""
    ${EndIf}
FunctionEnd

Section
    ; The icon marks a folder as Poteza's. It is written first and removed last, so a cut-off run can be repeated.
    ${DirState} "$INSTDIR" $0
    ${If} ${FileExists} "${ICON}"
        !insertmacro WaitForPoteza
        !insertmacro RemoveProgram
    ${ElseIf} $0 == 1
        MessageBox MB_ICONSTOP "$(NotEmpty)" /SD IDOK
        Abort "$(NotEmpty)"
    ${EndIf}
    SetOutPath "$INSTDIR"
    File "${WORK}/files/poteza.ico"
    File /r /x poteza.ico "${WORK}/files/*"
    WriteUninstaller "$INSTDIR\uninstall.exe"

    SetOutPath "$DOCUMENTS" ; The shortcut starts Poteza in this folder.
    CreateShortcut "${SHORTCUT}" "${PYTHON}" "${ARGUMENTS}" "${ICON}" 0 SW_SHOWNORMAL "" "$(Purpose)"
    Call GiveShortcutItsId
    !insertmacro ChangePath add

    WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}" "" "$(FileType)"
    WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\DefaultIcon" "" "${ICON}"
    WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\Application" ApplicationName "Poteza"
    WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\Application" ApplicationIcon "${ICON}"
    WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\shell\open" FriendlyAppName "Poteza"
    WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\shell\open\command" "" '"${PYTHON}" ${ARGUMENTS} "%1"'
    !insertmacro ForEachExtension Associate
    ${RefreshShellIcons}

    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "Poteza"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "${ICON}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize ${KILOBYTES}
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

; The user's games and settings, in $APPDATA\Poteza, are left alone. So is anything that the user put into $INSTDIR.
Section Uninstall
    ${If} ${FileExists} "${ICON}"
        !insertmacro WaitForPoteza
        !insertmacro ChangePath remove
        !insertmacro RemoveProgram
    ${EndIf}
    Delete "${SHORTCUT}"
    !insertmacro ForEachExtension Dissociate
    DeleteRegKey HKCU "${CLASSES}\${FILE_TYPE}"
    DeleteRegKey HKCU "${UNINSTALL_KEY}"
    ${RefreshShellIcons}
    Delete "$INSTDIR\uninstall.exe"
    Delete "${ICON}"
    RMDir "$INSTDIR"

    ; This is the cache, which Poteza makes again when it needs it.
    Delete "$LOCALAPPDATA\Poteza\opening-names.json"
    RMDir /r "$LOCALAPPDATA\Poteza\pogon-chess"
    RMDir /r "$LOCALAPPDATA\Poteza\pogon-shogi"
    RMDir /r "$LOCALAPPDATA\Poteza\library-reader"
    RMDir "$LOCALAPPDATA\Poteza"
SectionEnd
